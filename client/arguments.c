#include "client/arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "base/parallel.h"

#define DEFAULT_SERVER "http://127.0.0.1:8080"

enum { MAX_DEFAULT_JOBS = 8 };
enum { ID = 256, MATERIAL, SERVER, JSON, VERSION }; // those with no short form

static const struct {
    int key;
    const char *name, *value, *help;
    bool general;
} options[] = {
    {'o', "output", "PATH", "Where the pictures go; for render, - is standard output.", false},
    {ID, "id", "ID", "The id to store a sky under, or that of the stored sky to render.", false},
    {MATERIAL, "material", "FILE", "A material in JSON, in place of the sky's own.", false},
    {'p', "preset", "NAME", "A preset to draw; repeat it for more. Default: all.", false},
    {'j', "jobs", "N", "How many skies thumbs works on at once.", false},
    {SERVER, "server", "URL", "The daemon. Default: " DEFAULT_SERVER, true},
    {JSON, "json", NULL, "Print results and errors as JSON on standard output.", true},
    {VERSION, "version", NULL, "Print the version.", true},
    {'h', "help", NULL, "Print this.", true},
};

static bool take_option(Arguments *arguments, int key, char *value, Error *error) {
    switch (key) {
    case 'o':
        arguments->output = value;
        break;
    case ID:
        arguments->id = value;
        break;
    case MATERIAL:
        arguments->material = value;
        break;
    case SERVER:
        arguments->server = value;
        break;
    case 'p':
        g_ptr_array_add(arguments->presets, value);
        break;
    case 'j': {
        guint64 jobs;
        if (!g_ascii_string_to_unsigned(value, 10, 1, PARALLEL_WIDEST, &jobs, NULL))
            return fail_usage(error, "--jobs takes a number from 1 to %d", PARALLEL_WIDEST);
        arguments->jobs = (int)jobs;
        break;
    }
    default:
        arguments->json |= key == JSON;
        arguments->help |= key == 'h';
        arguments->version |= key == VERSION;
    }
    return true;
}

static bool read_option(Arguments *arguments, int key, const char *word, Error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i].key != (key == ':' ? optopt : key))
            continue;
        if (key == ':' || (options[i].value && !*optarg))
            return fail_usage(error, "--%s needs a value", options[i].name);
        if (!options[i].general)
            g_ptr_array_add(arguments->options, (char *)options[i].name);
        return take_option(arguments, key, optarg, error);
    }
    if (g_ascii_isalnum(optopt) && optopt < ID && !g_str_has_prefix(word, "--"))
        return fail_usage(error, "there is no option -%c; see skybox --help", optopt);
    return fail_usage(error, "there is no option %s; see skybox --help", word);
}

static bool is_parameter(const char *word) {
    size_t name = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");
    return name > 0 && word[name] == '=' && !g_file_test(word, G_FILE_TEST_EXISTS);
}

static const char *variable(const char *name, const char *fallback) {
    const char *value = g_getenv(name);
    return value && *value ? value : fallback;
}

bool arguments_read(int argc, char **argv, Arguments *arguments, Error *error) {
    // A job spends some of its time on the network and the disk, so there are more than processors.
    *arguments = (Arguments){.operands = g_ptr_array_new(),
                             .parameters = g_ptr_array_new(),
                             .presets = g_ptr_array_new(),
                             .options = g_ptr_array_new(),
                             .server = variable("SKYBOXD_URL", DEFAULT_SERVER),
                             .token = variable("SKYBOXD_TOKEN", NULL),
                             .jobs = MIN(2 * (int)g_get_num_processors(), MAX_DEFAULT_JOBS)};
    struct option table[G_N_ELEMENTS(options) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        table[i] = (struct option){options[i].name, options[i].value != NULL, NULL, options[i].key};
    for (int key; (key = getopt_long(argc, argv, ":o:p:j:h", table, NULL)) != -1;)
        if (!read_option(arguments, key, argv[optind - 1], error))
            return false;
    arguments->command = argv[optind];
    for (int i = optind + 1; i < argc; i++)
        g_ptr_array_add(is_parameter(argv[i]) ? arguments->parameters : arguments->operands,
                        argv[i]);
    return true;
}

void arguments_free(Arguments *arguments) {
    g_ptr_array_unref(arguments->operands);
    g_ptr_array_unref(arguments->parameters);
    g_ptr_array_unref(arguments->presets);
    g_ptr_array_unref(arguments->options);
}

void arguments_print_options(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const char *value = options[i].value;
        g_autofree char *flag = g_strconcat(options[i].name, value ? "=" : NULL, value, NULL);
        if (options[i].key < ID)
            printf("  -%c, --%-14s  %s\n", options[i].key, flag, options[i].help);
        else
            printf("      --%-14s  %s\n", flag, options[i].help);
    }
}

const char *parameter_find(const GPtrArray *parameters, const char *name) {
    g_autofree char *start = g_strconcat(name, "=", NULL);
    for (guint i = 0; i < parameters->len; i++)
        if (g_str_has_prefix(parameters->pdata[i], start))
            return (const char *)parameters->pdata[i] + strlen(start);
    return NULL;
}
