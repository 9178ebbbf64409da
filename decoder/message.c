#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "decoder/launcher.h"

int message_file_new(void) {
    AUTO_CLOSE int fd = memfd_create("message", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool made = fd >= 0 && ftruncate(fd, MAX_MESSAGE_BYTES) == 0 &&
                fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) == 0;
    return made ? g_steal_fd(&fd) : -1;
}

static bool check_size(size_t size, Error *error) {
    return size <= MAX_MESSAGE_BYTES ||
           fail(error, ERROR_TOO_LARGE, NULL,
                "the upload has too many files, or their names are too long; send it in parts");
}

bool message_write(int fd, const cJSON *message, Error *error) {
    g_autofree char *text = json_print(message);
    size_t size = strlen(text);
    return check_size(size, error) && file_write(fd, text, size, error);
}

cJSON *message_read(int fd, Error *error) {
    size_t size = lseek(fd, 0, SEEK_CUR);
    Bytes text;
    if (!check_size(size, error) || !span_map((Span){fd, 0, size}, &text, error))
        return NULL;
    cJSON *message = json_parse(text, error);
    span_unmap(&text);
    return message;
}

cJSON *child_error_to_json(const Error *error) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "code", error_name(error->code));
    json_add_text(json, "field", error->field);
    json_add_text(json, "detail", error->detail);
    return json;
}

static bool is_about_the_upload(ErrorCode code) {
    int status = error_status(code);
    return status == 400 || status == 413 || status == 415 || status == 422;
}

bool child_error_from_json(const cJSON *json, Error *error) {
    const char *name = json_get_text(json, "code"), *field = json_get_text(json, "field"),
               *detail = json_get_text(json, "detail");
    if (!name || !field || !detail)
        return false;
    ErrorCode code = error_code_named(name);
    if (code == ERROR_BUSY) // an allocation met the child's own limit, and would again
        error_set(error, ERROR_TOO_LARGE, field,
                  "reading the upload takes more memory than a sky of its size may; save it again, "
                  "or smaller");
    else if (is_about_the_upload(code) || code == ERROR_STORAGE_FULL || code == ERROR_INTERNAL)
        error_set(error, code, field, "%s", detail);
    else
        return false;
    return true;
}

bool child_fail_garbled(Error *error) {
    return fail(error, ERROR_BAD_IMAGE, NULL,
                "reading the upload gave a result that makes no sense, so a file is probably "
                "damaged; save it again");
}
