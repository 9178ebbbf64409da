#include "client/records.h"

#include "client/terminal.h"

const char *member_text(const cJSON *object, const char *key) {
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

bool is_refusal(const cJSON *sky) {
    return json_get(sky, "detail") != NULL;
}

void error_from_problem(const cJSON *problem, Error *error) {
    error_set(error, error_code_named(json_get_text(problem, "code")),
              json_get_text(problem, "field"), "%s", member_text(problem, "detail"));
}

void tell_corrections(const char *label, const cJSON *record) {
    const cJSON *correction;
    cJSON_ArrayForEach (correction, json_get(record, "corrections")) {
        if (cJSON_IsString(correction))
            tell("%s: %s", label ? label : "corrected", correction->valuestring);
    }
}
