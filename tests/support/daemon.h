// The real daemon on a loopback port, and libcurl to call it. Each function fails the test if it
// cannot do its job. Requests may be made from several threads.
#pragma once

#include "base/json.h"
#include "tests/support/pictures.h"

typedef struct {
    int pid;
    int port;
    char *directory;   // temporary; holds data/ and the file log
    char **arguments;  // those that it was started with
    const char *token; // if set, each request carries it
} Daemon;

typedef struct {
    long status;   // 0 if no reply came
    char *headers; // as they were sent
    Buffer body;   // followed by a NUL
    cJSON *json;   // NULL unless the body is JSON
} Response;

typedef struct {
    const char *field;
    const char *filename; // or NULL
    Bytes bytes;
} Part;

// A sky's six faces as PNG files under their fields, with room for two more parts.
typedef struct {
    Buffer files[6];
    Part parts[8];
} SkyForm;

SkyForm sky_form(SkyFunction *sky, int size);
void sky_form_free(SkyForm *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkyForm, sky_form_free)

// The path of skyboxd or skybox in the build under test, for g_free().
char *built_program(const char *name);

// Starts it in a new directory, with more arguments up to a NULL, and waits until it answers.
Daemon *daemon_start(const char *argument, ...);
// The same for another build of it, named as for built_program().
Daemon *daemon_start_program(const char *name, const char *const *arguments);
// Sends the signal and waits for it to end, keeping its data. Gives its status, as waitpid() does.
int daemon_signal(Daemon *daemon, int signal);
// Starts it again after daemon_signal().
void daemon_restart(Daemon *daemon);
// Stops it if it runs, checks that it exits 0, and deletes its directory.
void daemon_stop(Daemon *daemon);

// A child set-up for g_spawn_async(), so that no program outlives a test that crashes.
void end_with_parent(void *unused);

// A cmocka group's or test's set-up and tear-down, whose state is a Daemon with no options.
int daemon_setup(void **state);
int daemon_teardown(void **state);
#define daemon_unit_test(test) cmocka_unit_test_setup_teardown(test, daemon_setup, daemon_teardown)

// Its log so far, for g_free().
char *daemon_log(const Daemon *daemon);
// A request is logged after its reply, so wait for this rather than check it.
int daemon_times_logged(const Daemon *daemon, const char *words);
// The value of a line of /metrics.
double daemon_metric(const Daemon *daemon, const char *name);

// `headers` is lines such as "Accept: image/webp" up to a NULL, or NULL.
Response http_request(const Daemon *daemon, const char *method, const char *target,
                      const char *const *headers, Bytes body);
Response http_get(const Daemon *daemon, const char *format, ...) G_GNUC_PRINTF(2, 3);
Response http_post_parts(const Daemon *daemon, const char *target, const Part *parts, int count);

// The value of a header, for g_free(), or NULL.
char *response_header(const Response *response, const char *name);
void response_free(Response *response);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Response, response_free)

// Checks a problem's status and code, its field unless that is NULL, and that its detail holds
// `words`. Frees the response.
void check_problem(Response response, int status, const char *code, const char *field,
                   const char *words);
// Checks the status, and frees the response.
void check_status(Response response, int status);

// Checks that a header has this value, or is absent if that is NULL.
void check_header(const Response *response, const char *name, const char *value);
// Checks that a member of the JSON body prints like this.
void check_member(const Response *response, const char *key, const char *json);
// Checks that both are pictures, byte for byte the same, and frees them.
void check_same_picture(Response first, Response second);

// Posts a sky as six PNG faces under their fields, with a material unless that is NULL.
Response post_sky(const Daemon *daemon, const char *target, SkyFunction *sky, int size,
                  const char *material);
// The same to /skyboxes/ID, which must succeed.
void upload_sky(const Daemon *daemon, const char *id, SkyFunction *sky, int size,
                const char *material);
// GET /render with this query, which must succeed.
Picture render(const Daemon *daemon, const char *format, ...) G_GNUC_PRINTF(2, 3);
