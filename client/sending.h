// Sends the files that the command line names, as one sky.
#pragma once

#include "client/remote.h"

// Posts them, with the request's other members as they are. Where they hold several skies, it
// lists those for the user.
bool send_sky(const Arguments *arguments, Request request, Reply *reply, Error *error);
