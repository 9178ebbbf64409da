// The commands. main.c has checked their options and the number of their operands. One that has
// itself said what is wrong fails with an empty detail.
#pragma once

#include "client/remote.h"

typedef bool CommandFunction(const Arguments *arguments, Error *error);

CommandFunction command_upload, command_render, command_thumbs, command_check, command_list,
    command_show, command_delete, command_link;

#define fail_quietly(error) fail(error, ERROR_BAD_IMAGE, NULL, "%s", "")

// Sends the operands' files, with the request's other members as they are. Where they hold several
// skies, it lists them for the user.
bool send_sky(const Arguments *arguments, Request request, Reply *reply, Error *error);

// Tells the user of a record's corrections, after `label` unless that is NULL.
void tell_corrections(const char *label, const cJSON *record);
