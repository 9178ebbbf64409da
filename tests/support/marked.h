// Skies that say in every pixel which they are: red is the sky's number, and green its edition. So
// any picture shows whether it is wholly of one upload. Each is stored as sky-NUMBER.
#pragma once

#include "tests/support/daemon.h"

// Numbers and editions are below this.
enum { MARKS = 32 };

SkyForm marked_form(int number, int edition, int size);
Response marked_post(const Daemon *daemon, int number, int edition, int size);
// The same, which must succeed.
void marked_upload(const Daemon *daemon, int number, int edition, int size);
Response marked_delete(const Daemon *daemon, int number);

// A small picture of all six faces.
Response marked_get(const Daemon *daemon, int number);

// Checks that it is a picture of one edition of this sky, gives that edition, and frees it.
int marked_edition(Response response, int number);
void check_edition(const Daemon *daemon, int number, int edition);

// That the stored files are those of this edition, byte for byte.
void check_originals(const Daemon *daemon, int number, int edition, int size);
