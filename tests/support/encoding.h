// Drives the product's encoders as the renderer does.
#pragma once

#include "image/encode.h"

// Encodes every frame of `pixels`, at most `strip` rows at a time. Fails the test if it cannot, or
// if the file is larger than encoder_peak_bytes() allows.
Buffer encode_in_strips(const EncodeOptions *options, const void *pixels, int strip);
