// A query, through all that reads it on the way to a picture.
#include <stdlib.h>

#include "api/keys.h"
#include "api/presets.h"
#include "api/shot.h"
#include "sky/material_fields.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Presets *presets;
    Error error;
    if (!presets)
        presets = presets_load(NULL, &error);
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(Query) query = query_new();
    if (!query_parse(query, text, &error))
        return 0;
    const char *key = query_get(query, "key");
    if (key && key_verify("secret", "id", key, &(Grant){0}, &error))
        abort();
    if (!query_check_names(query, (const Field *const[]){shot_fields, material_fields, NULL},
                           &error))
        return 0;
    g_autoptr(Query) expanded = presets_expand(presets, query, &error);
    Shot shot;
    if (!expanded || !shot_read(expanded, &shot, &error))
        return 0;
    shot_settle_size(&shot, 8192);
    if (shot.view.width < 1 || shot.view.height < 1 || shot.frames < 1 ||
        !(shot.view.fov >= 0 && shot.view.fov <= 180))
        abort();
    return 0;
}

void fuzz_make_seeds(void) {
    FOR_EACH_FIELD (field, shot_fields) {
        g_autofree char *pair =
            g_strdup_printf("%s=%s", field->name, field->fallback ? field->fallback : "12");
        fuzz_seed(bytes_of_text(pair));
    }
    fuzz_seed(bytes_of_text("preset=fab&tint=%23998066&exposure=auto&property._A=1,2e+1&_=1"));
    fuzz_seed(bytes_of_text("view=1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1&engine=unity&orientation=1,0,0,0&"
                            "proj=1,0,0,0,0,2,0,0,0,0,-1,-1,0,0,-1,0&height=9"));
    fuzz_seed(bytes_of_text("key=4000000000.512.64.00ff"));
}
