// Whatever material is accepted must be read back from the form in which a record stores it.
#include <stdlib.h>

#include "sky/material_fields.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Material material, again;
    Error error;
    if (!material_parse((Bytes){data, size}, &material, &error))
        return 0;
    g_autoptr(cJSON) json = material_to_json(&material);
    g_autofree char *stored = json_print(json);
    if (!material_parse(bytes_of_text(stored), &again, &error) ||
        again.property_count != material.property_count)
        abort();
    return 0;
}

void fuzz_make_seeds(void) {
    fuzz_seed(
        bytes_of_text("{\"tint\": {\"r\": 1, \"g\": 0, \"b\": \"0.5\"}, \"exposure\": \"auto\", "
                      "\"orientation\": [1e-6, 1e-7, 0, 0], \"filter\": \"nearest\", "
                      "\"effect\": \"f\\u00e9\", \"properties\": {\"_A\": [1, 2]}}"));
    fuzz_seed(
        bytes_of_text("\xEF\xBB\xBF{\"shaderProperties\": [{\"key\": \"_Rotation\", \"default\": "
                      "[1.5]}], \"_Tint\": \"#808080\", \"passes\": null}"));
}
