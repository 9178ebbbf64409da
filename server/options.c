#include "server/options.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *flag;
    Action action;
    const char *help;
} actions[] = {
    {"--health", ACTION_HEALTH, "Ask the daemon at --listen whether it is well, and exit 0 or 1."},
    {"--version", ACTION_VERSION, "Print the version."},
    {"--help", ACTION_HELP, "Print this."},
};

// The sources are read from the strongest to the weakest, and the first to set an option wins.
typedef struct {
    Options *options;
    FieldSet set;
} Loading;

static bool is_set(const Loading *loading, const Field *field) {
    return loading->set & field_bit(option_fields, field);
}

static const Field *find_option(const char *name, Error *error) {
    g_autofree char *dashed = g_strdelimit(g_strdup(name), "_", '-');
    const Field *field = fields_find(option_fields, dashed);
    if (!field)
        error_set(error, ERROR_BAD_PARAMETER, name, "there is no option %s; the nearest is %s",
                  name, fields_nearest((const Field *const[]){option_fields, NULL}, dashed));
    return field;
}

static bool read_action(const char *argument, Action *action) {
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (strcmp(argument, actions[i].flag) == 0) {
            *action = actions[i].action;
            return true;
        }
    }
    return false;
}

// Takes --name=value, --name value or a bare --switch, and moves `*next` past it.
static bool read_flag(Loading *loading, char ***next, Error *error) {
    const char *argument = *(*next)++, *equals = strchrnul(argument, '=');
    if (!g_str_has_prefix(argument, "--"))
        return fail(error, ERROR_BAD_PARAMETER, NULL, "options start with --, and \"%s\" does not",
                    argument);
    g_autofree char *name = g_strndup(argument + 2, equals - argument - 2);
    const Field *field = find_option(name, error);
    if (!field)
        return false;
    const char *value = *equals ? equals + 1 : NULL;
    if (!value && **next && !g_str_has_prefix(**next, "--"))
        value = *(*next)++;
    if (!value && field->kind != FIELD_BOOL)
        return fail(error, ERROR_BAD_PARAMETER, name, "--%s needs a value", name);
    loading->set |= field_bit(option_fields, field);
    return field_parse(field, value ? value : "true", loading->options, error);
}

static bool read_variables(Loading *loading, Error *error) {
    FOR_EACH_FIELD (field, option_fields) {
        g_autofree char *upper = g_strdelimit(g_ascii_strup(field->name, -1), "-", '_');
        g_autofree char *variable = g_strconcat("SKYBOXD_", upper, NULL);
        const char *value = g_getenv(variable);
        if (!value || !*value || is_set(loading, field))
            continue;
        loading->set |= field_bit(option_fields, field);
        if (!field_parse(field, value, loading->options, error))
            return fail(error, error->code, variable, "%s: %s", variable, error->detail);
    }
    return true;
}

static bool read_config(Loading *loading, Error *error) {
    g_autofree char *text = NULL;
    size_t size;
    g_autoptr(GError) problem = NULL;
    if (!g_file_get_contents(loading->options->config, &text, &size, &problem))
        return fail(error, ERROR_BAD_PARAMETER, "config", "%s", problem->message);
    g_autoptr(cJSON) json = json_parse((Bytes){(uint8_t *)text, size}, error);
    if (!json)
        return false;
    if (!cJSON_IsObject(json))
        return fail(error, ERROR_BAD_PARAMETER, "config", "it must hold a JSON object");
    for (const cJSON *member = json->child; member; member = member->next) {
        const Field *field = find_option(member->string, error);
        if (!field ||
            (!is_set(loading, field) && !field_parse_json(field, member, loading->options, error)))
            return false;
    }
    return true;
}

bool options_load(int argc, char **argv, Options *options, Action *action, Error *error) {
    fields_set_defaults(option_fields, options);
    *action = ACTION_SERVE;
    Loading loading = {.options = options};
    for (char **next = argv + MIN(argc, 1); *next;) {
        if (read_action(*next, action))
            next++;
        else if (!read_flag(&loading, &next, error))
            return false;
    }
    if (!read_variables(&loading, error))
        return false;
    return !*options->config || read_config(&loading, error) ||
           fail(error, error->code, error->field, "%s: %s", options->config, error->detail);
}

void options_free(Options *options) {
    g_clear_pointer(&options->presets, cJSON_Delete);
}

void options_print_help(void) {
    puts("Usage: skyboxd [OPTION]...\n"
         "Serves pictures of skyboxes over HTTP. Each option is also a variable, as in\n"
         "SKYBOXD_CACHE_MB, and a key of the --config file. Flags win, then variables.\n\n"
         "Options:");
    FOR_EACH_FIELD (field, option_fields) {
        const char *value = field->kind == FIELD_BOOL                                     ? ""
                            : field->kind == FIELD_INTEGER || field->kind == FIELD_NUMBER ? "=N"
                                                                                          : "=TEXT";
        printf("  --%s%s\n        %s", field->name, value, field->help);
        if (field->fallback && field->kind != FIELD_BOOL)
            printf(" Default: %s", field->fallback);
        putchar('\n');
    }
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        printf("  %s\n        %s\n", actions[i].flag, actions[i].help);
}
