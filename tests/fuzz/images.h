// What the targets for picture formats share.
#pragma once

#include "image/readers/reader.h"
#include "tests/fuzz/harness.h"

// Decodes the input if it is in this reader's format and the picture is small.
void fuzz_image(Bytes input, const Reader *reader);

// Seeds of every kind of pixel, flat and as cubes, in each of the Containers from `first` to
// `last`.
void fuzz_seed_textures(int first, int last);
