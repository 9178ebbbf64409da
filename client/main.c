// skybox: the command line of skyboxd.
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/commands.h"
#include "client/interrupt.h"
#include "client/terminal.h"

enum { EXIT_USAGE = 2, MANY = G_MAXINT };

typedef struct {
    const char *name;
    CommandFunction *run;
    const char *usage, *help;
    guint least, most;   // operands
    const char *options; // those that it takes; it needs an output if it takes one
} Command;

static const Command commands[] = {
    {"upload", command_upload, "PATH... [--id ID] [--material FILE] [NAME=VALUE]...",
     "Store a sky from files, a folder or a zip, and print its id.", 1, MANY, "id material"},
    {"render", command_render, "ID|PATH... -o FILE [NAME=VALUE]...",
     "Draw a stored sky, or files without storing them.", 0, MANY, "output id material preset"},
    {"thumbs", command_thumbs, "DIR -o OUT [--preset NAME]... [NAME=VALUE]...",
     "Draw every sky under DIR, to OUT/SKY/PRESET.png or .jpg.", 1, 1,
     "output material preset jobs"},
    {"check", command_check, "PATH... [NAME=VALUE]...",
     "Say what is wrong with a sky as saved, and exit 1 if anything is.", 1, MANY, "material"},
    {"list", command_list, "", "List the stored skies.", 0, 0, ""},
    {"show", command_show, "ID", "Print a sky's record.", 1, 1, ""},
    {"delete", command_delete, "ID...", "Delete stored skies.", 1, MANY, ""},
    {"link", command_link, "ID [NAME=VALUE]...", "Print a preview link, for a shop's visitors.", 1,
     1, ""},
    {0},
};

static void print_help(void) {
    for (const Command *command = commands; command->name; command++)
        say("%s skybox %s%s%s", command == commands ? "Usage:" : "  or: ", command->name,
            *command->usage ? " " : "", command->usage);
    puts("Makes pictures of skyboxes, with a skyboxd server.\n\nCommands:");
    for (const Command *command = commands; command->name; command++)
        say("  %-8s %s", command->name, command->help);
    puts("\nOptions:");
    arguments_print_options();
    puts("\nParameters:\n"
         "  Each NAME=VALUE goes to the server. Uploads take layout, arrange, repair and select.\n"
         "  Pictures take yaw, pitch, fov, width, height, projection, exposure, format and more.\n"
         "  Links take expires_in, max_size and max_detail.\n\n"
         "Environment:\n"
         "  SKYBOXD_URL     The daemon, unless --server names one.\n"
         "  SKYBOXD_TOKEN   Its token, if it has one.\n\n"
         "The exit status is 0 for success, 1 for a failure and 2 for wrong use.");
}

static bool check_use(const Command *command, const Arguments *arguments, Error *error) {
    g_auto(GStrv) options = g_strsplit(command->options, " ", -1);
    for (guint i = 0; i < arguments->options->len; i++)
        if (!g_strv_contains((const char *const *)options, arguments->options->pdata[i]))
            return fail_usage(error, "%s does not take --%s", command->name,
                              (char *)arguments->options->pdata[i]);
    guint count = arguments->operands->len;
    if (count < command->least || count > command->most ||
        (strstr(command->options, "output") && !arguments->output) ||
        (arguments->parameters->len > 0 && !strstr(command->usage, "NAME=VALUE")))
        return fail_usage(error, "usage: skybox %s %s", command->name, command->usage);
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    if (arguments->version)
        say("skybox " SKYBOXD_VERSION);
    else if (arguments->help || g_strcmp0(arguments->command, "help") == 0)
        print_help();
    else if (!arguments->command)
        return fail_usage(error, "name a command; skybox --help lists them");
    else {
        for (const Command *command = commands; command->name; command++)
            if (g_str_equal(command->name, arguments->command))
                return check_use(command, arguments, error) && command->run(arguments, error);
        return fail_usage(error, "there is no command %s; skybox --help lists them",
                          arguments->command);
    }
    return true;
}

static void report(const Arguments *arguments, const Error *error) {
    tell("skybox: %s", error->detail);
    if (!arguments->json)
        return;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_add_text(json, "code", error_name(error->code));
    if (*error->field)
        json_add_text(json, "field", error->field);
    json_add_text(json, "detail", error->detail);
    say_json(json);
}

int main(int argc, char **argv) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    interrupt_defer();
    Arguments arguments;
    Error error;
    bool done = arguments_read(argc, argv, &arguments, &error) && run(&arguments, &error) &&
                ((fflush(stdout) == 0 && !ferror(stdout)) ||
                 fail(&error, ERROR_INTERNAL, NULL, "the output could not be written"));
    interrupt_deliver();
    if (!done && *error.detail)
        report(&arguments, &error);
    arguments_free(&arguments);
    return done ? EXIT_SUCCESS : error.code == ERROR_BAD_PARAMETER ? EXIT_USAGE : EXIT_FAILURE;
}
