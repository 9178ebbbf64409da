// Expands block-compressed textures (BC1 to BC7, ETC2, ASTC) with Mesa's software renderer.
#pragma once

#include "image/decode.h"

// Loads all that blocks_decode() needs, so that the process can then be confined.
bool blocks_start(Error *error);

// A BlockDecoder. It opens no file and no socket.
bool blocks_decode(unsigned gl_format, Bytes blocks, Image *into, Error *error);
