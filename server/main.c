// skyboxd: reads its options, opens the parts in order, and serves until it is told to stop.
#include <signal.h>
#include <stdio.h>

#include "server/address.h"
#include "server/http.h"
#include "server/options.h"
#include "server/resources.h"
#include "server/secrets.h"
#include "server/shader_cache.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    Options *options;
    Resources resources;
    char *scratch;
    Listener listener;
    Library *library;
    Api *api;
    Http *http, *metrics_http;
} Daemon;

static bool prepare_data(Daemon *daemon, Error *error) {
    const char *data = daemon->options->data;
    if (!*data)
        return fail(error, ERROR_BAD_PARAMETER, "data", "data must name a directory");
    daemon->scratch = g_build_filename(data, "scratch", NULL);
    if (g_mkdir_with_parents(daemon->scratch, 0700) != 0)
        return fail_errno(error, "making the data directory %s", data);
    shader_cache_prepare(data);
    return true;
}

static bool open_library(Daemon *daemon, Error *error) {
    const Options *options = daemon->options;
    Resources resources = daemon->resources;
    LibraryOptions settings = {
        .data = options->data,
        .store = *options->store ? options->store : NULL,
        .level_bytes = options->disk_cache_mb * MIB,
        .memory_bytes = resources.job_bytes,
        .decoders = resources.decoders,
        .decoder = {.scratch = daemon->scratch,
                    .max_unpacked = options->max_upload_mb * MIB,
                    .timeout = options->decode_timeout},
        .renderer = {.workers = resources.workers,
                     .queue = options->queue,
                     .cache_bytes = resources.cache_bytes,
                     .effects = *options->effects ? options->effects : NULL,
                     .software = options->software},
    };
    return (daemon->library = library_open(&settings, error));
}

static bool open_api(Daemon *daemon, Error *error) {
    const Options *options = daemon->options;
    ApiOptions settings = {
        .token = *options->token ? options->token : NULL,
        .link_secret = options->link_secret,
        .cors_origin = options->cors_origin,
        .watermark = options->watermark,
        .presets = options->presets,
        .max_age = options->max_age,
        .max_upload = options->max_upload_mb * MIB,
        .max_material = options->max_material_kb * (size_t)1024,
        .max_face = options->max_face,
        .max_panorama = options->max_panorama,
        .max_picture = options->max_picture,
        .max_samples = options->max_samples,
        .max_link_samples = options->max_link_samples,
    };
    return (daemon->api = api_open(&settings, daemon->library, error));
}

static bool start_serving(Daemon *daemon, Error *error) {
    const Options *options = daemon->options;
    HttpOptions settings = {daemon->scratch, daemon->resources.connections, options->client_timeout,
                            .metrics_port = true};
    if (*options->metrics_listen) {
        Listener metrics;
        if (!listener_open(options->metrics_listen, &metrics, error) ||
            !(daemon->metrics_http = http_start(metrics.fd, &settings, daemon->api, error)))
            return false;
        log_write(LOG_NOTICE, "metrics at %s/metrics", metrics.url);
    }
    settings.metrics_port = false;
    if (!(daemon->http = http_start(daemon->listener.fd, &settings, daemon->api, error)))
        return false;
    log_write(LOG_NOTICE, "listening on %s", daemon->listener.url);
    return true;
}

static bool serve(Options *options, Error *error) {
    // Blocked before there are threads, so that only sigwait() sees them.
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    log_set_level(options->log_level);
    resources_tune_process();

    Daemon daemon = {options, .resources = resources_plan(options, resources_find_machine())};
    bool started =
        listener_open(options->listen, &daemon.listener, error) && prepare_data(&daemon, error) &&
        secrets_settle(options, daemon.listener.loopback, error) && open_library(&daemon, error) &&
        open_api(&daemon, error) && start_serving(&daemon, error);
    if (started) {
        sigwait(&stop_signals, &(int){0});
        log_write(LOG_NOTICE, "stopping once the requests in flight are done");
    }
    http_stop(daemon.http);
    http_stop(daemon.metrics_http);
    api_close(daemon.api);
    library_close(daemon.library);
    g_free(daemon.scratch);
    return started;
}

static bool act(Action action, Options *options, Error *error) {
    if (action == ACTION_HELP)
        options_print_help();
    else if (action == ACTION_VERSION)
        puts("skyboxd " SKYBOXD_VERSION);
    else
        return action == ACTION_HEALTH ? address_check_health(options->listen, error)
                                       : serve(options, error);
    return true;
}

int main(int argc, char **argv) {
    decoder_run_if_child(argc, argv);
    Options options;
    Action action;
    Error error;
    int status = EXIT_SUCCESS;
    if (!options_load(argc, argv, &options, &action, &error))
        status = EXIT_USAGE;
    else if (!act(action, &options, &error))
        status = EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        fprintf(stderr, "skyboxd: %s\n", error.detail);
    options_free(&options);
    return status;
}
