// The real skybox command, run in a folder of its own against a server on loopback.
#pragma once

#include "tests/support/daemon.h"

typedef struct {
    Daemon *daemon;
    char *folder;      // the command's working directory
    int port;          // the daemon's, unless a test changes it
    const char *token; // or NULL
    // From the last run. Standard output is also in the folder's file .out.
    char *out, *err;
} Desk;

int desk_setup(void **state);
// Also checks that no temporary sky is left on the server.
int desk_teardown(void **state);
#define desk_unit_test(test) cmocka_unit_test_setup_teardown(test, desk_setup, desk_teardown)

// `line` is its arguments, quoted as in a shell. Gives its process id.
int skybox_start(Desk *desk, const char *line);
// Gives its status, as waitpid() does.
int skybox_wait(Desk *desk, int pid);
// Runs it to its end, and checks its exit status.
void skybox(Desk *desk, int status, const char *line);

// Names are relative to the folder. Writing makes the folders on the way.
void desk_write(const Desk *desk, const char *name, Bytes bytes);
char *desk_path(const Desk *desk, const char *name);
Picture desk_picture(const Desk *desk, const char *name);

// Six PNG faces, named PREFIXpx.png and so on.
void desk_write_sky(const Desk *desk, const char *prefix, SkyFunction *sky);
void desk_write_face(const Desk *desk, const char *name, SkyFunction *sky, int face);

// Skies of one colour, and a check that a picture's centre has a sky's colour.
SkyFunction red_sky, blue_sky;
void check_shows(const Desk *desk, const char *name, SkyFunction *sky);
