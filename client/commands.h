// The commands. main.c has checked their options and the number of their operands. One that has
// itself said what is wrong fails with an empty detail.
#pragma once

#include "client/remote.h"

typedef bool CommandFunction(const Arguments *arguments, Error *error);

CommandFunction command_upload, command_render, command_thumbs, command_check, command_list,
    command_show, command_delete, command_link;

#define fail_quietly(error) fail(error, ERROR_BAD_IMAGE, NULL, "%s", "")
