// The daemon's pictures beside the reference's.
#pragma once

#include "tests/support/check.h"
#include "tests/support/daemon.h"
#include "tests/support/reference.h"

// How closely a picture of a smooth sky must match, in decibels.
enum { SMOOTH_PSNR = 44, SMOOTH_FACE_SIZE = 128 };

// A cmocka group's set-up: a daemon that holds smooth_sky() as `smooth`.
int smooth_daemon_setup(void **state);

// `more` is further parameters, the id among them.
Picture render_scene(const Daemon *daemon, const Scene *scene, const char *more);

// That `smooth` looks as the reference says.
void check_smooth_scene(const Daemon *daemon, const Scene *scene);

// Uploads an HDR sky whose function gives linear light.
void upload_light(const Daemon *daemon, const char *id, SkyFunction *light, int size);
