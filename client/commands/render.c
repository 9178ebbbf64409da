// skybox render: one picture, of a stored sky or of files.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/commands.h"
#include "client/output.h"
#include "client/sending.h"
#include "client/sources.h"
#include "client/terminal.h"

static bool check_output(const Arguments *arguments, Error *error) {
    const char *output = arguments->output;
    if (g_str_equal(output, "-") && (arguments->json || isatty(STDOUT_FILENO)))
        return fail_usage(error, "-o - needs a pipe or a file, and no --json");
    g_autofree char *name = g_path_get_basename(output);
    if (strchr(name, '.') && !format_of_path(name) &&
        !parameter_find(arguments->parameters, "format"))
        return fail_usage(error, "end %s in .png, .jpg, .webp or .hdr, or give format=", output);
    return true;
}

static GPtrArray *parameters_for(const Arguments *arguments, const char *id) {
    GPtrArray *parameters = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < arguments->parameters->len; i++)
        g_ptr_array_add(parameters, g_strdup(arguments->parameters->pdata[i]));
    const char *format = format_of_path(arguments->output);
    if (format && !parameter_find(parameters, "format"))
        g_ptr_array_add(parameters, g_strconcat("format=", format, NULL));
    for (guint i = 0; i < arguments->presets->len; i++)
        g_ptr_array_add(parameters, g_strconcat("preset=", arguments->presets->pdata[i], NULL));
    if (id)
        g_ptr_array_add(parameters, g_strconcat("id=", id, NULL));
    return parameters;
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

// Only the server knows which of a folder's pictures make the sky, so none is written over.
static bool check_spares_the_sky(const Arguments *arguments, Error *error) {
    const char *output = arguments->output;
    if (!g_file_test(output, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GPtrArray) files = sources_gather(arguments->operands, error);
    if (!files)
        return false;
    for (guint i = 0; i < files->len; i++)
        if (is_same_file(((const SourceFile *)files->pdata[i])->path, output))
            return fail_usage(error,
                              "%s is one of the files to draw from; give -o another path, or "
                              "delete it first",
                              output);
    return true;
}

// A lone operand is an id unless it is, or could only be, a path.
static const char *stored_id(const Arguments *arguments) {
    if (arguments->operands->len != 1)
        return arguments->id;
    const char *operand = arguments->operands->pdata[0];
    return strchr(operand, '/') || g_file_test(operand, G_FILE_TEST_EXISTS) ? NULL : operand;
}

static bool fetch(const Arguments *arguments, Reply *reply, Error *error) {
    const char *id = stored_id(arguments);
    g_autoptr(GPtrArray) parameters = parameters_for(arguments, id);
    Request request = {.path = "/render", .parameters = parameters};
    if (!id)
        return check_spares_the_sky(arguments, error) && send_sky(arguments, request, reply, error);
    if (arguments->material)
        return fail_usage(error,
                          "--material goes with files, and there is none called %s; for a "
                          "stored sky, give keys such as exposure=1.2",
                          id);
    if (remote_call(arguments, request, reply, error))
        return true;
    if (!arguments->id && (error->code == ERROR_NOT_FOUND || g_str_equal(error->field, "id")))
        error_set(error, ERROR_NOT_FOUND, "id", "there is no file %s, and %s", id, error->detail);
    return false;
}

// In the form of a record's, with the file that was written.
static cJSON *describe(const Arguments *arguments, const Reply *reply) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "file", arguments->output);
    cJSON_AddNumberToObject(json, "bytes", (double)reply->body.size);
    cJSON *corrections = cJSON_AddArrayToObject(json, "corrections");
    g_auto(GStrv) escaped = g_strsplit(reply->corrections, "; ", -1);
    for (char **each = escaped; *each; each++) {
        g_autofree char *text = g_uri_unescape_string(*each, NULL);
        cJSON_AddItemToArray(corrections, json_create_text(text ? text : *each));
    }
    return json;
}

bool command_render(const Arguments *arguments, Error *error) {
    if ((arguments->operands->len == 0) == (arguments->id == NULL))
        return fail_usage(error, "render needs one sky: an id, or paths");
    g_auto(Reply) reply = {0};
    if (!check_output(arguments, error) || !fetch(arguments, &reply, error) ||
        !extension_of_reply(&reply, error) ||
        !output_write(arguments->output, buffer_bytes(&reply.body), error))
        return false;
    g_autoptr(cJSON) result = describe(arguments, &reply);
    tell_corrections(NULL, result);
    if (arguments->json)
        say_json(result);
    return true;
}
