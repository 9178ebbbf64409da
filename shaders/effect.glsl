// Calls the effect, and answers its calls of sky().

vec4 shade(vec3 direction);

// The sample that the effect is shading, and the sky's value there.
Sight current_sight;
bool current_blended;
vec3 current_value;

// Most effects ask for the direction that they were given, whose value the batch already has. The
// compiler sees that, and drops the rest.
vec4 sky(vec3 direction) {
    if (floatBitsToInt(direction) == floatBitsToInt(current_sight.ray))
        return vec4(current_value, 1.0);
    Sight sights[BATCH];
    vec3 values[BATCH];
    EACH(i) sights[i] = Sight(direction, current_sight.width * length(direction), 1.0);
    look_up(sights, current_blended, values);
    return vec4(values[0], 1.0);
}

void shade_sights(Sight sights[BATCH], bool blended, out vec3 values[BATCH]) {
    look_up(sights, blended, values);
    current_blended = blended;
    EACH(i) {
        current_sight = Sight(normalize(sights[i].ray), sights[i].width / length(sights[i].ray), 1.0);
        current_value = values[i];
        values[i] = shade(current_sight.ray).rgb;
    }
}
