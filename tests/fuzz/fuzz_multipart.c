// The first line of an input is the Content-Type, and the rest is the body.
#include <stdlib.h>
#include <string.h>

#include "api/multipart.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *newline = memchr(data, '\n', size);
    if (!newline)
        return 0;
    g_autofree char *content_type = g_strndup((const char *)data, newline - data);
    Bytes body = {newline + 1, data + size - newline - 1};
    g_autoptr(GArray) parts = multipart_split(content_type, body, &(Error){0});
    size_t end = 0;
    for (unsigned i = 0; parts && i < parts->len; i++) {
        const FormPart *part = &g_array_index(parts, FormPart, i);
        if (part->offset < end || part->offset > body.size ||
            part->size > body.size - part->offset || !g_utf8_validate(part->field, -1, NULL) ||
            !g_utf8_validate(part->filename, -1, NULL))
            abort();
        end = part->offset + part->size;
    }
    return 0;
}

void fuzz_make_seeds(void) {
    fuzz_seed(
        bytes_of_text("multipart/form-data; boundary=\"B\"\n--B\r\nContent-Disposition: "
                      "form-data; name=\"up\"; filename=\"a\\\"%22.png\"\r\n\r\nab\r\n--B--"));
    fuzz_seed(
        bytes_of_text("multipart/x;boundary=B;a=b\nlead\n--B \ncontent-disposition: x; name=a; "
                      "filename*=utf-8''%C3%A9\n\nab\n--B\n\n\n--B--\ntail"));
}
