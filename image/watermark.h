// The operator's mark, laid over the pictures of preview links.
#pragma once

#include "base/error.h"

typedef struct Watermark Watermark;

// The mark as it lies on a picture of one size.
typedef struct Stamp Stamp;

// From a PNG file, which is the operator's and so needs no confining. Accepts NULL to free.
Watermark *watermark_load(const char *path, Error *error);
void watermark_free(Watermark *mark);

// A hash of its pixels.
const char *watermark_name(const Watermark *mark);

// Centres it, as large as fits in half the width and height. It grows with the picture, so that no
// size makes it negligible or crops it off. Accepts NULL to free.
Stamp *stamp_new(const Watermark *mark, int width, int height, Error *error);
void stamp_free(Stamp *stamp);

// Blends it into `count` RGBA rows of the picture, of which the first is row `top`.
void stamp_rows(const Stamp *stamp, void *rows, int top, int count);
