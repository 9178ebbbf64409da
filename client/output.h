// Picture files.
#pragma once

#include "client/remote.h"

// The `format` that a file's extension asks for, or NULL.
const char *format_of_path(const char *path);

// "png", "jpg" and so on for a reply, or NULL with an error if it is no picture.
const char *extension_of_reply(const Reply *reply, Error *error);

// The file appears whole or not at all. "-" is standard output.
bool output_write(const char *path, Bytes bytes, Error *error);
