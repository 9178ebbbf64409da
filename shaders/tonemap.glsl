// From any amount of light to what a display can show, still linear.

// Khronos PBR Neutral.
vec3 tonemap_neutral(vec3 light) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    float colour_kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return mix(vec3(new_peak), light * (new_peak / peak), colour_kept);
}

// Stephen Hill's fit to the ACES reference and sRGB output transforms, exposed as three.js does.
vec3 tonemap_aces(vec3 light) {
    const mat3 TO_ACES = mat3(0.59719, 0.07600, 0.02840,
                              0.35458, 0.90834, 0.13383,
                              0.04823, 0.01566, 0.83777);
    const mat3 TO_SRGB = mat3(1.60475, -0.10208, -0.00327,
                              -0.53108, 1.10813, -0.07276,
                              -0.07367, -0.00605, 1.07602);
    vec3 x = TO_ACES * light / 0.6;
    return TO_SRGB * ((x * (x + 0.0245786) - 0.000090537) /
                      (x * (0.983729 * x + 0.4329510) + 0.238081));
}

// Troy Sobotka's AgX in Rec. 2020, with Blender's matrices and Benjamin Wrensch's fit of its curve.
vec3 tonemap_agx(vec3 light) {
    const mat3 TO_2020 = mat3(0.6274, 0.0691, 0.0164,
                              0.3293, 0.9195, 0.0880,
                              0.0433, 0.0113, 0.8956);
    const mat3 INSET = mat3(0.85662715, 0.13731897, 0.11189821,
                            0.09512124, 0.76124199, 0.07679942,
                            0.04825161, 0.10143904, 0.81130237);
    const mat3 OUTSET = mat3(1.12710058, -0.14132976, -0.14132976,
                             -0.11060664, 1.15782370, -0.11060664,
                             -0.01649394, -0.01649394, 1.25193641);
    const mat3 TO_SRGB = mat3(1.6605, -0.1246, -0.0182,
                              -0.5876, 1.1329, -0.1006,
                              -0.0728, -0.0083, 1.1187);
    const float LOWEST_STOP = -12.47393, STOPS = 16.5;
    vec3 x = clamp((log2(max(INSET * TO_2020 * light, 1e-10)) - LOWEST_STOP) / STOPS, 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return TO_SRGB * pow(max(OUTSET * x, 1e-10), vec3(2.2));
}

vec3 tonemap_none(vec3 light) {
    return light;
}
