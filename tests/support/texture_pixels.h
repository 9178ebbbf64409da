// The pixel formats that formats_texture.c writes.
#pragma once

#include "tests/support/formats.h"

typedef struct {
    void (*put)(Buffer *file, const float rgb[3]); // one pixel or block
    int bytes, block_width, block_height;
    // What each container calls it, or 0.
    uint32_t dxgi, vulkan;
    uint32_t gl_type, gl_format, gl_internal_format;
    uint32_t fourcc, masks[3];
} PixelWriter;

extern const PixelWriter pixel_writers[TEXTURE_PIXELS_COUNT];
