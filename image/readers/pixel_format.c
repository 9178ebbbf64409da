#include "image/readers/pixel_format.h"

#include <glib.h>

enum {
    GL_ASTC = 0x93B0,
    GL_SRGB_ASTC = 0x93D0,
    DXGI_ASTC = 133,
    VULKAN_ASTC = 157,
    ASTC_SIZES = 14
};

// clang-format off
#define MASKED(size, r, g, b) {PIXELS_MASKED, size, 3, 1, 1, .masks = {r, g, b}}
#define PLAIN(kind, size, count) {PIXELS_##kind, size, count, 1, 1, .masks = {0}}
#define BLOCKS(kind, size, count, gl) {PIXELS_##kind, size, count, 4, 4, .gl_format = (gl)}
#define ASTC(i, width, height)                                                                     \
    {{PIXELS_BLOCKS, 16, 4, width, height, .gl_format = GL_ASTC + (i)},                            \
     {{DXGI_ASTC + 4 * (i), DXGI_ASTC + 4 * (i) + 1, DXGI_ASTC + 4 * (i) + 2},                     \
      {VULKAN_ASTC + 2 * (i), VULKAN_ASTC + 2 * (i) + 1}, {GL_ASTC + (i), GL_SRGB_ASTC + (i)}}}

// A row's numbers differ only in what is ignored here: alpha, and a tag of sRGB, linear or neither.
static const struct {
    PixelFormat format;
    uint32_t numbers[NAMED_BY_FOURCC + 1][6]; // DXGI, Vulkan, OpenGL, FourCC
} formats[] = {
    {MASKED(1, 0xFF, 0xFF, 0xFF),          {{60, 61}, {9, 15}, {0x8229}}},
    {MASKED(2, 0xFF, 0xFF00, 0),           {{48, 49}, {16, 22}, {0x822B}}},
    {MASKED(3, 0xFF, 0xFF00, 0xFF0000),    {{0}, {23, 29}, {0x8051, 0x8C41}}},
    {MASKED(3, 0xFF0000, 0xFF00, 0xFF),    {{0}, {30, 36}, {0}, {20}}},
    {MASKED(4, 0xFF, 0xFF00, 0xFF0000),    {{27, 28, 29}, {37, 43, 51, 57}, {0x8058, 0x8C43},
                                            {32, 33}}},
    {MASKED(4, 0xFF0000, 0xFF00, 0xFF),    {{87, 88, 90, 91, 92, 93}, {44, 50}, {0x80E1, 0x93A1},
                                            {21, 22}}},
    {MASKED(2, 0xF800, 0x7E0, 0x1F),       {{85}, {4}, {0x8363, 0x8D62}}},
    {MASKED(2, 0x7C00, 0x3E0, 0x1F),       {{86}, {8}}},
    {MASKED(2, 0xF800, 0x7C0, 0x3E),       {{0}, {6}, {0x8034}}},
    {MASKED(2, 0xF000, 0xF00, 0xF0),       {{0}, {2}, {0x8033}}},
    {MASKED(2, 0xF00, 0xF0, 0xF),          {{115}}},
    {MASKED(4, 0x3FF, 0xFFC00, 0x3FF00000),{{23, 24}, {64}, {0x8368, 0x8059}}},
    {MASKED(4, 0x3FF00000, 0xFFC00, 0x3FF),{{0}, {58}}},
    {PLAIN(SHORTS, 2, 1),                  {{56}, {70}, {0x822A}}},
    {PLAIN(SHORTS, 6, 3),                  {{0}, {84}, {0x8054}}},
    {PLAIN(SHORTS, 8, 4),                  {{11}, {91}, {0x805B}, {36}}},
    {PLAIN(HALVES, 2, 1),                  {{54}, {76}, {0x822D}, {111}}},
    {PLAIN(HALVES, 4, 2),                  {{34}, {83}, {0x822F}, {112}}},
    {PLAIN(HALVES, 6, 3),                  {{0}, {90}, {0x881B}}},
    {PLAIN(HALVES, 8, 4),                  {{9, 10}, {97}, {0x881A}, {113}}},
    {PLAIN(FLOATS, 4, 1),                  {{41}, {100}, {0x822E}, {114}}},
    {PLAIN(FLOATS, 8, 2),                  {{16}, {103}, {0x8230}, {115}}},
    {PLAIN(FLOATS, 12, 3),                 {{5, 6}, {106}, {0x8815}}},
    {PLAIN(FLOATS, 16, 4),                 {{1, 2}, {109}, {0x8814}, {116}}},
    {PLAIN(R11_G11_B10, 4, 3),             {{26}, {122}, {0x8C3B, 0x8C3A}}},
    {PLAIN(RGB9_E5, 4, 3),                 {{67}, {123}, {0x8C3E, 0x8C3D}}},
    // BC1 to BC7
    {BLOCKS(BLOCKS, 8, 3, 0x83F0),         {{70, 71, 72}, {131, 132, 133, 134},
                                            {0x83F0, 0x83F1, 0x8C4C, 0x8C4D},
                                            {FOURCC('D','X','T','1')}}},
    {BLOCKS(BLOCKS, 16, 4, 0x83F2),        {{73, 74, 75}, {135, 136}, {0x83F2, 0x8C4E},
                                            {FOURCC('D','X','T','2'), FOURCC('D','X','T','3')}}},
    {BLOCKS(BLOCKS, 16, 4, 0x83F3),        {{76, 77, 78}, {137, 138}, {0x83F3, 0x8C4F},
                                            {FOURCC('D','X','T','4'), FOURCC('D','X','T','5')}}},
    {BLOCKS(BLOCKS, 8, 1, 0x8DBB),         {{79, 80}, {139}, {0x8DBB},
                                            {FOURCC('A','T','I','1'), FOURCC('B','C','4','U')}}},
    {BLOCKS(BLOCKS, 16, 2, 0x8DBD),        {{82, 83}, {141}, {0x8DBD},
                                            {FOURCC('A','T','I','2'), FOURCC('B','C','5','U')}}},
    {BLOCKS(HDR_BLOCKS, 16, 3, 0x8E8F),    {{94, 95}, {143}, {0x8E8F}}},
    {BLOCKS(HDR_BLOCKS, 16, 3, 0x8E8E),    {{96}, {144}, {0x8E8E}}},
    {BLOCKS(BLOCKS, 16, 4, 0x8E8C),        {{97, 98, 99}, {145, 146}, {0x8E8C, 0x8E8D}}},
    // ETC2, of which ETC1 is a part, and EAC
    {BLOCKS(BLOCKS, 8, 3, 0x9274),         {{0}, {147, 148}, {0x9274, 0x9275, 0x8D64},
                                            {FOURCC('E','T','C','1'), FOURCC('E','T','C','2'),
                                             FOURCC('E','T','C',' ')}}},
    {BLOCKS(BLOCKS, 8, 4, 0x9276),         {{0}, {149, 150}, {0x9276, 0x9277}}},
    {BLOCKS(BLOCKS, 16, 4, 0x9278),        {{0}, {151, 152}, {0x9278, 0x9279}}},
    {BLOCKS(BLOCKS, 8, 1, 0x9270),         {{0}, {153}, {0x9270}}},
    {BLOCKS(BLOCKS, 16, 2, 0x9272),        {{0}, {155}, {0x9272}}},
    ASTC(0, 4, 4),  ASTC(1, 5, 4),    ASTC(2, 5, 5),    ASTC(3, 6, 5),    ASTC(4, 6, 6),
    ASTC(5, 8, 5),  ASTC(6, 8, 6),    ASTC(7, 8, 8),    ASTC(8, 10, 5),   ASTC(9, 10, 6),
    ASTC(10, 10, 8), ASTC(11, 10, 10), ASTC(12, 12, 10), ASTC(13, 12, 12),
};
// clang-format on

bool pixel_format_find(FormatNaming naming, uint32_t number, PixelFormat *format) {
    for (size_t row = 0; row < G_N_ELEMENTS(formats) && number != 0; row++)
        for (size_t i = 0; i < G_N_ELEMENTS(formats[row].numbers[naming]); i++)
            if (formats[row].numbers[naming][i] == number) {
                *format = formats[row].format;
                return true;
            }
    return false;
}

bool pixel_format_is_hdr(const PixelFormat *format) {
    return format->kind != PIXELS_MASKED && format->kind != PIXELS_SHORTS &&
           format->kind != PIXELS_BLOCKS;
}

bool pixel_format_has_blocks(const PixelFormat *format) {
    return format->block_width > 1;
}

bool pixel_format_is_astc(const PixelFormat *format) {
    return format->gl_format >= GL_ASTC && format->gl_format < GL_ASTC + ASTC_SIZES;
}

static size_t divide_up(size_t number, size_t by) {
    return (number + by - 1) / by;
}

size_t pixel_row_bytes(const PixelFormat *format, int width, int alignment) {
    return divide_up(divide_up(width, format->block_width) * format->bytes, alignment) * alignment;
}

size_t pixel_picture_bytes(const PixelFormat *format, int width, int height, int alignment) {
    return pixel_row_bytes(format, width, alignment) * divide_up(height, format->block_height);
}
