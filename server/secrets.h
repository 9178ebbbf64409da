// Where the token and the link secret come from.
#pragma once

#include "server/options.h"

// Fills in options->token and options->link_secret from their files. A daemon that others can reach
// is never left open: with no token, one is made and kept in the data directory. The token stays
// empty only on a loopback address.
bool secrets_settle(Options *options, bool loopback, Error *error);
