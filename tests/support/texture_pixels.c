#include "tests/support/texture_pixels.h"

#include <ImfCRgbaFile.h>
#include <math.h>

// The nearest sRGB code, from 0 to `most`.
static uint64_t code(float light, int most) {
    double encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return lround(most * CLAMP(encoded, 0, 1));
}

static uint64_t half(float light) {
    ImfHalf bits;
    ImfFloatToHalf(light, &bits);
    return bits;
}

static uint64_t rgb565(const float rgb[3]) {
    return code(rgb[0], 31) << 11 | code(rgb[1], 63) << 5 | code(rgb[2], 31);
}

static void put_rgb8(Buffer *file, const float rgb[3]) {
    for (int i = 0; i < 3; i++)
        put_number(file, code(rgb[i], 255), 1);
}

// Here and below, alpha is not opaque, so that a reader that keeps it is found out.
static void put_rgba8(Buffer *file, const float rgb[3]) {
    put_rgb8(file, rgb);
    put_number(file, 0, 1);
}

static void put_bgra8(Buffer *file, const float rgb[3]) {
    put_rgba8(file, (float[]){rgb[2], rgb[1], rgb[0]});
}

static void put_rgb565(Buffer *file, const float rgb[3]) {
    put_number(file, rgb565(rgb), 2);
}

static void put_rgba16(Buffer *file, const float rgb[3]) {
    put_number(file, code(rgb[0], 65535) | code(rgb[1], 65535) << 16 | code(rgb[2], 65535) << 32,
               8);
}

static void put_half(Buffer *file, const float rgb[3]) {
    put_number(file, half(rgb[0]) | half(rgb[1]) << 16 | half(rgb[2]) << 32, 8);
}

static void put_float(Buffer *file, const float rgb[3]) {
    put_bytes(file, (float[]){rgb[0], rgb[1], rgb[2], 0}, 16);
}

static void put_r11_g11_b10(Buffer *file, const float rgb[3]) {
    put_number(file,
               (half(rgb[0]) + 8) / 16 | (half(rgb[1]) + 8) / 16 << 11 |
                   (half(rgb[2]) + 16) / 32 << 22,
               4);
}

static void put_rgb9_e5(Buffer *file, const float rgb[3]) {
    int exponent;
    frexpf(fmaxf(fmaxf(rgb[0], rgb[1]), fmaxf(rgb[2], 0x1p-16f)), &exponent);
    uint64_t packed = (uint64_t)(exponent + 15) << 27;
    for (int i = 0; i < 3; i++)
        packed |= MIN(lroundf(ldexpf(rgb[i], 9 - exponent)), 511) << 9 * i;
    put_number(file, packed, 4);
}

// In the block formats every index is 0, which picks the first colour.
static void put_bc1(Buffer *file, const float rgb[3]) {
    put_number(file, rgb565(rgb), 8);
}

static void put_bc3(Buffer *file, const float rgb[3]) {
    put_number(file, 0, 8);
    put_bc1(file, rgb);
}

// Mode 11: ten bits to a channel, in steps of 31 halves.
static void put_bc6h(Buffer *file, const float rgb[3]) {
    put_number(file, 3 | half(rgb[0]) / 31 << 5 | half(rgb[1]) / 31 << 15 | half(rgb[2]) / 31 << 25,
               16);
}

// Mode 6: seven bits to a channel, and a shared last bit of 0.
static void put_bc7(Buffer *file, const float rgb[3]) {
    put_number(file,
               64 | code(rgb[0], 255) / 2 << 7 | code(rgb[1], 255) / 2 << 21 |
                   code(rgb[2], 255) / 2 << 35,
               16);
}

// The differential mode: five bits to a channel, to which the index adds 2 of 255.
static void put_etc2(Buffer *file, const float rgb[3]) {
    put_number(
        file, code(rgb[0], 31) << 3 | code(rgb[1], 31) << 11 | code(rgb[2], 31) << 19 | 2 << 24, 8);
}

// A void-extent block.
static void put_astc(Buffer *file, const float rgb[3]) {
    put_number(file, 0xFFFFFFFFFFFFFDFC, 8);
    for (int i = 0; i < 3; i++)
        put_number(file, code(rgb[i], 255) * 257, 2);
    put_number(file, 0xFFFF, 2);
}

const PixelWriter pixel_writers[] = {
    [AS_RGBA8] = {put_rgba8, 4, 1, 1, 28, 43, 0x1401, 0x1908, 0x8058, 0, {0xFF, 0xFF00, 0xFF0000}},
    [AS_BGRA8] = {put_bgra8, 4, 1, 1, 91, 44, 0x1401, 0x80E1, 0x8C43, 0, {0xFF0000, 0xFF00, 0xFF}},
    [AS_RGB8] = {put_rgb8, 3, 1, 1, 0, 23, 0x1401, 0x1907, 0x8051, 0, {0xFF, 0xFF00, 0xFF0000}},
    [AS_RGB565] = {put_rgb565, 2, 1, 1, 85, 4, 0x8363, 0x1907, 0x8D62, 0, {0xF800, 0x7E0, 0x1F}},
    [AS_RGBA16] = {put_rgba16, 8, 1, 1, 11, 91, 0x1403, 0x1908, 0x805B, .fourcc = 36},
    [AS_HALF] = {put_half, 8, 1, 1, 10, 97, 0x140B, 0x1908, 0x881A, .fourcc = 113},
    [AS_FLOAT] = {put_float, 16, 1, 1, 2, 109, 0x1406, 0x1908, 0x8814, .fourcc = 116},
    [AS_R11_G11_B10] = {put_r11_g11_b10, 4, 1, 1, 26, 122, 0x8C3B, 0x1907,
                        .gl_internal_format = 0x8C3A},
    [AS_RGB9_E5] = {put_rgb9_e5, 4, 1, 1, 67, 123, 0x8C3E, 0x1907, .gl_internal_format = 0x8C3D},
    [AS_BC1] = {put_bc1, 8, 4, 4, 72, 132, 0, 0, 0x8C4C, .fourcc = 0x31545844},
    [AS_BC3] = {put_bc3, 16, 4, 4, 77, 137, 0, 0, 0x83F3, .fourcc = 0x35545844},
    [AS_BC6H] = {put_bc6h, 16, 4, 4, 95, 143, .gl_internal_format = 0x8E8F},
    [AS_BC7] = {put_bc7, 16, 4, 4, 99, 146, .gl_internal_format = 0x8E8D},
    [AS_ETC2] = {put_etc2, 8, 4, 4, 0, 148, .gl_internal_format = 0x9274},
    [AS_ASTC_6X5] = {put_astc, 16, 6, 5, 146, 164, .gl_internal_format = 0x93D3},
};
