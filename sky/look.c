#include "sky/look.h"

#include <math.h>
#include <stdlib.h>

#include "sky/look/framing.h"
#include "sky/look/meter.h"

#define RADIANS_PER_DEGREE (M_PI / 180)
#define DISPLAY_GAMMA 2.2

typedef struct {
    Survey survey;
    Appeal appeal;
} Study;

bool look_find(const Cube *top, Look *look, Error *error) {
    g_autofree Study *study = g_try_new(Study, 1);
    if (!study)
        return fail_errno(error, "cannot choose the sky's best view");
    survey_take(top, &study->survey);
    float gain = meter_gain(&study->survey, top->hdr);
    if (!appeal_judge(&study->survey, gain, &study->appeal))
        return fail_errno(error, "cannot choose the sky's best view");
    Aim aim = framing_choose(&study->appeal);
    if (top->hdr)
        gain = meter_gain_for_view(&study->survey, gain, aim);
    *look = (Look){aim.yaw, aim.pitch, gain, meter_average(&study->survey, top->hdr ? gain : 1)};
    return true;
}

double look_exposure(const Look *look, const Material *material, bool hdr) {
    if (material->exposure != EXPOSURE_AUTO)
        return material->exposure;
    bool on_stored_values = !hdr && material->color_space == COLOR_SPACE_GAMMA;
    return on_stored_values ? pow(look->gain, 1 / DISPLAY_GAMMA) : look->gain;
}

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void turn(const double quaternion[4], double vector[3]) {
    double length = hypot(hypot(quaternion[0], quaternion[1]), hypot(quaternion[2], quaternion[3]));
    double unit[4], once[3], twice[3];
    for (int i = 0; i < 4; i++)
        unit[i] = quaternion[i] / length;
    cross(unit, vector, once);
    cross(unit, once, twice);
    for (int i = 0; i < 3; i++)
        vector[i] += 2 * (unit[3] * once[i] + twice[i]);
}

// Rounded, so that `look=best` and the record's whole degrees give the very same picture.
static double to_degrees(double radians) {
    return round(radians / RADIANS_PER_DEGREE * 1e6) / 1e6;
}

void look_aim(const Look *look, const Material *material, double *yaw, double *pitch) {
    double around = (look->yaw - fmod(material->rotation, 360)) * RADIANS_PER_DEGREE;
    double up = look->pitch * RADIANS_PER_DEGREE;
    double world[3] = {sin(around) * cos(up), sin(up), -cos(around) * cos(up)};
    turn(material->orientation, world);
    *yaw = to_degrees(atan2(world[0], -world[2]));
    *pitch = to_degrees(atan2(world[1], hypot(world[0], world[2])));
}

cJSON *look_to_json(const Look *look) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "yaw", look->yaw);
    cJSON_AddNumberToObject(json, "pitch", look->pitch);
    cJSON_AddNumberToObject(json, "gain", look->gain);
    cJSON_AddNumberToObject(json, "average", look->average);
    return json;
}

bool look_from_json(const cJSON *json, Look *look) {
    int average;
    if (!json_get_number(json, "yaw", -360, 360, &look->yaw) ||
        !json_get_number(json, "pitch", -90, 90, &look->pitch) ||
        !json_get_number(json, "gain", 0, 1e9, &look->gain) ||
        !json_get_int(json, "average", 0, 0xFFFFFF, &average))
        return false;
    look->average = (unsigned)average;
    return true;
}
