// stb_image, for PNG, TGA and BMP. It takes many a truncated file for a whole one, so a reader
// checks the file first.
#pragma once

#include "image/readers/reader.h"

// `profile` is an ICC profile, or empty.
bool stb_decode(Bytes file, Bytes profile, Image *into, Error *error);
