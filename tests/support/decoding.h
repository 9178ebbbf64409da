// Drives the product's image readers, and checks what they give.
#pragma once

#include "image/decode.h"
#include "tests/support/check.h"
#include "tests/support/formats.h"

// Smooth, in colour, and with no symmetry.
Picture sample_picture(int width, int height);

// The same for a cube: a column of six faces.
Picture sample_cube(int size);

// Each of these frees `file`, so that a writer's call can stand in its place.

// As sRGB, or as light.
Picture decode_picture(Buffer file);
LightPicture decode_light(Buffer file);

// `what` names the case if it fails. A `least_psnr` of EXACTLY asks for equal pixels.
void check_decodes_to(Buffer file, const Picture *expected, double least_psnr, const char *what);
#define EXACTLY 99

void check_file_refused(Buffer file, ErrorCode code, const char *words);

// That the file decodes, and that no shorter part of it does.
void check_every_cut_refused(Buffer file, const char *what);

// With TurboJPEG's pixel format, sampling and flags.
Buffer picture_to_jpeg_as(const Picture *picture, int pixel_format, int sampling, int flags);
