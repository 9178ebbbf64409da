// Forms as each kind of client writes them.
#include "api/multipart.h"
#include "tests/support/check.h"

#define FORM "multipart/form-data; boundary=B"
#define PART(disposition, content)                                                                 \
    "--B\r\nContent-Disposition: " disposition "\r\n\r\n" content "\r\n"

static void check_only_part(const char *content_type, const char *body, const char *filename,
                            const char *content) {
    Error error;
    g_autoptr(GArray) parts = multipart_split(content_type, bytes_of_text(body), &error);
    check(parts, "%s: %s", body, error.detail);
    assert_int_equal(parts->len, 1);
    const FormPart *part = &g_array_index(parts, FormPart, 0);
    assert_string_equal(part->field, "up");
    assert_string_equal(part->filename, filename);
    g_autofree char *found = g_strndup(body + part->offset, part->size);
    assert_string_equal(found, content);
}

static void names_are_read_in_every_style(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"form-data; name=\"up\"; filename=\"top.jpg\"", "top.jpg"},
        {"form-data; name=up; filename=top.jpg; filename*=utf-8''top.jpg", "top.jpg"},
        {"form-data;filename=\"a;name=b.jpg\";NAME=\"up\"", "a;name=b.jpg"},
        {"form-data; name=up; filename=\"=?utf-8?B?5aSp?=\"; filename*=utf-8''%E5%A4%A9", "天"},
        {"form-data; name=\"up\"; filename=\"a%22b.jpg\"", "a\"b.jpg"},
        {"form-data; name=\"up\"; filename=\"a\\\"b.jpg\"", "a\"b.jpg"},
        {"form-data; name=\"up\"; filename=\"C:\\sky\\top.jpg\"", "C:\\sky\\top.jpg"},
        {"form-data; name=\"up\"; filename=\"caf\xE9.jpg\"", "caf\uFFFD.jpg"},
        {"form-data; name=\"up\"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body = g_strdup_printf(PART("%s", "pixels") "--B--\r\n", cases[i][0]);
        check_only_part(FORM, body, cases[i][1], "pixels");
    }
}

static void boundaries_are_found_in_every_style(void **state) {
    (void)state;
    const char *body = PART("form-data; name=up", "pixels") "--B--";
    check_only_part("Multipart/Form-Data;charset=utf-8;Boundary=\"B\"", body, "", "pixels");
    check_only_part(FORM "; charset=utf-8", body, "", "pixels");
    check_only_part(FORM, "preamble\r\n" PART("form-data; name=up", "pixels") "--B--\r\nepilogue",
                    "", "pixels");
    check_only_part(FORM,
                    "--B \t\nContent-Type: a/b\ncontent-disposition: x; name=up\n\npixels\n--B--",
                    "", "pixels");
}

static void content_is_kept_to_the_byte(void **state) {
    (void)state;
    const char *const contents[] = {"", "\r\n", "a\r", "x--B\r\n", "\r\n--Bigger\r\n", "\n\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        g_autofree char *body = g_strdup_printf(PART("x; name=up", "%s") "--B--", contents[i]);
        check_only_part(FORM, body, "", contents[i]);
    }
}

static void a_body_cut_anywhere_is_refused(void **state) {
    (void)state;
    const char *body = PART("x; name=up", "one") PART("x; name=down", "two") "--B--";
    for (size_t size = 1; size < strlen(body); size++) {
        g_autofree uint8_t *cut = g_memdup2(body, size);
        Error error;
        check_refused(multipart_split(FORM, (Bytes){cut, size}, &error), error, ERROR_BAD_REQUEST,
                      "boundary");
    }
}

static void broken_forms_name_the_cause(void **state) {
    (void)state;
    Error error;
    check_refused(multipart_split("multipart/form-data", bytes_of_text("--B--"), &error), error,
                  ERROR_BAD_REQUEST, "no usable boundary");
    check_refused(multipart_split(FORM, bytes_of_text("--B\r\npixels\r\n--B--"), &error), error,
                  ERROR_BAD_REQUEST, "blank line");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i < 5000; i++)
        g_string_append(many, PART("x; name=a", ""));
    check_refused(multipart_split(FORM, bytes_of_text(many->str), &error), error, ERROR_TOO_LARGE,
                  "4096 parts");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_in_every_style),
        cmocka_unit_test(boundaries_are_found_in_every_style),
        cmocka_unit_test(content_is_kept_to_the_byte),
        cmocka_unit_test(a_body_cut_anywhere_is_refused),
        cmocka_unit_test(broken_forms_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
