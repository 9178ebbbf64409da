#include "tests/support/formats.h"

#include <ImfCRgbaFile.h>
#include <webp/encode.h>
#include <webp/mux.h>
#include <zlib.h>

#include "tests/support/check.h"

void put_bytes(Buffer *file, const void *data, size_t size) {
    Error error;
    check_ok(buffer_append(file, data, size, &error), error);
}

void put_number(Buffer *file, uint64_t value, int size) {
    for (int i = 0; i < size; i++, value >>= 8)
        put_bytes(file, &(uint8_t){value}, 1);
}

void set_number(Buffer *file, size_t offset, uint64_t value, int size) {
    for (int i = 0; i < size; i++, value >>= 8)
        file->data[offset + i] = (uint8_t)value;
}

void insert_bytes(Buffer *file, size_t offset, const void *data, size_t size) {
    put_bytes(file, data, size);
    memmove(file->data + offset + size, file->data + offset, file->size - size - offset);
    memcpy(file->data + offset, data, size);
}

void insert_png_chunk(Buffer *file, const char *type, Buffer body) {
    enum { AFTER_HEADER = 33 };
    uint32_t length = GUINT32_TO_BE(body.size);
    insert_bytes(&body, 0, type, 4);
    put_number(&body, GUINT32_SWAP_LE_BE(crc32(0, body.data, body.size)), 4);
    insert_bytes(&body, 0, &length, 4);
    insert_bytes(file, AFTER_HEADER, body.data, body.size);
    buffer_free(&body);
}

void insert_webp_chunk(Buffer *file, const char *type, Buffer body) {
    WebPMux *mux = WebPMuxCreate(&(WebPData){file->data, file->size}, true);
    WebPData whole = {0};
    assert_int_equal(WebPMuxSetChunk(mux, type, &(WebPData){body.data, body.size}, true),
                     WEBP_MUX_OK);
    assert_int_equal(WebPMuxAssemble(mux, &whole), WEBP_MUX_OK);
    file->size = 0;
    put_bytes(file, whole.bytes, whole.size);
    WebPDataClear(&whole);
    WebPMuxDelete(mux);
    buffer_free(&body);
}

static uint32_t bgra_at(const Picture *picture, int x, int y) {
    const uint8_t *rgba = picture_at(picture, x, y);
    return rgba[2] | rgba[1] << 8 | rgba[0] << 16 | (uint32_t)rgba[3] << 24;
}

static uint32_t tga_pixel(const Picture *picture, TgaOptions options, int index) {
    int x = index % picture->width, y = index / picture->width;
    return bgra_at(picture, options.right_first ? picture->width - 1 - x : x,
                   options.top_first ? y : picture->height - 1 - y);
}

Buffer picture_to_tga(const Picture *picture, TgaOptions options) {
    Buffer file = {0};
    int size = options.alpha ? 4 : 3, count = picture->width * picture->height;
    put_number(&file, (options.run_length ? 10 : 2) << 16, 12);
    put_number(&file, picture->width, 2);
    put_number(&file, picture->height, 2);
    put_number(&file, 8 * size, 1);
    put_number(&file, options.top_first << 5 | options.right_first << 4 | options.alpha << 3, 1);
    for (int i = 0, run; i < count; i += run) {
        uint32_t pixel = tga_pixel(picture, options, i);
        for (run = 1; options.run_length && run < MIN(128, count - i); run++)
            if (tga_pixel(picture, options, i + run) != pixel)
                break;
        if (options.run_length)
            put_number(&file, run > 1 ? 127 + run : 0, 1);
        put_number(&file, pixel, size);
    }
    return file;
}

Buffer picture_to_bmp(const Picture *picture) {
    Buffer file = {0};
    int padding = picture->width % 4;
    put_bytes(&file, "BM", 2);
    put_number(&file, 54 + (3 * picture->width + padding) * picture->height, 8);
    const int fields[] = {54, 40, picture->width, picture->height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        put_number(&file, fields[i], 4);
    for (int y = picture->height - 1; y >= 0; y--) {
        for (int x = 0; x < picture->width; x++)
            put_number(&file, bgra_at(picture, x, y), 3);
        put_number(&file, 0, padding);
    }
    return file;
}

Buffer picture_to_webp(const Picture *picture) {
    uint8_t *data;
    size_t size = WebPEncodeLosslessRGBA(picture->rgba, picture->width, picture->height,
                                         4 * picture->width, &data);
    check(size > 0, "libwebp failed");
    return (Buffer){data, size, size};
}

Buffer exif_of_orientation(int orientation) {
    Buffer exif = {0};
    put_bytes(&exif, "II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0", 18);
    put_number(&exif, orientation, 8);
    return exif;
}

Picture picture_as_stored(const Picture *upright, int orientation) {
    int right = upright->width - 1, bottom = upright->height - 1;
    Picture stored = orientation < 5 ? picture_new(upright->width, upright->height)
                                     : picture_new(upright->height, upright->width);
    for (int row = 0; row < stored.height; row++)
        for (int column = 0; column < stored.width; column++) {
            // EXIF's table of the sides on which the first row and the first column are seen.
            const int seen[8][2] = {{column, row},
                                    {right - column, row},
                                    {right - column, bottom - row},
                                    {column, bottom - row},
                                    {row, column},
                                    {right - row, column},
                                    {right - row, bottom - column},
                                    {row, bottom - column}};
            const int *at = seen[orientation - 1];
            memcpy(picture_at(&stored, column, row), picture_at(upright, at[0], at[1]), 4);
        }
    return stored;
}

Buffer picture_to_turned_jpeg(const Picture *upright, int orientation) {
    g_auto(Picture) stored = picture_as_stored(upright, orientation);
    AUTO_BUFFER Buffer segment = exif_of_orientation(orientation);
    const uint8_t head[] = {0xFF, 0xE1, 0, segment.size + 8, 'E', 'x', 'i', 'f', 0, 0};
    insert_bytes(&segment, 0, head, sizeof head);
    Buffer file = picture_to_jpeg(&stored, 98);
    insert_bytes(&file, 2, segment.data, segment.size);
    return file;
}

enum { PNG, JPEG, TURNED_JPEG, TGA, TGA_RUNS, BMP, WEBP, RADIANCE, EXR, FLOAT_EXR, TEXTURES };
#define TEXTURE(container, pixels) (TEXTURES + (container)*TEXTURE_PIXELS_COUNT + (pixels))

const SavedFormat saved_formats[] = {
    {"PNG", "png", false, false, 99, PNG},
    {"JPEG", "jpg", false, false, 40, JPEG},
    {"JPEG on its side", "jpg", false, false, 40, TURNED_JPEG},
    {"TGA", "tga", false, false, 99, TGA},
    {"TGA with runs", "tga", false, false, 99, TGA_RUNS},
    {"BMP", "bmp", false, false, 99, BMP},
    {"WebP", "webp", false, false, 99, WEBP},
    {"Radiance", "hdr", true, false, 45, RADIANCE},
    {"OpenEXR of halves", "exr", true, false, 50, EXR},
    {"OpenEXR of floats", "exr", true, false, 50, FLOAT_EXR},
    {"DDS", "dds", false, true, 99, TEXTURE(IN_DDS, AS_BGRA8)},
    {"DDS of halves", "dds", true, true, 50, TEXTURE(IN_DDS_DX10, AS_HALF)},
    {"KTX", "ktx", false, true, 99, TEXTURE(IN_KTX, AS_RGB8)},
    {"KTX of packed floats", "ktx", true, true, 45, TEXTURE(IN_KTX, AS_R11_G11_B10)},
    {"KTX 2", "ktx2", false, true, 99, TEXTURE(IN_KTX2_ZLIB, AS_RGBA8)},
    {"KTX 2 of floats", "ktx2", true, true, 50, TEXTURE(IN_KTX2_ZSTD, AS_FLOAT)},
    {0},
};

Buffer save_as(const SavedFormat *format, const Picture *picture, bool cube) {
    check(format->cubes || !cube, "%s holds no cubes", format->name);
    g_auto(LightPicture) light = light_of_picture(picture);
    int texture = format->variant - TEXTURES;
    switch (format->variant) {
    case PNG:
        return picture_to_png(picture);
    case JPEG:
        return picture_to_jpeg(picture, 98);
    case TURNED_JPEG:
        return picture_to_turned_jpeg(picture, 6);
    case TGA:
        return picture_to_tga(picture, (TgaOptions){0});
    case TGA_RUNS:
        return picture_to_tga(picture, (TgaOptions){.run_length = true, .top_first = true});
    case BMP:
        return picture_to_bmp(picture);
    case WEBP:
        return picture_to_webp(picture);
    case RADIANCE:
        return light_to_radiance(&light, (RadianceOptions){0});
    case EXR:
        return light_to_exr(&light, (ExrOptions){.compression = IMF_ZIP_COMPRESSION});
    case FLOAT_EXR:
        return light_to_float_exr(&light, (FloatExrOptions){0});
    default:
        return light_to_texture(&light,
                                (TextureOptions){.container = texture / TEXTURE_PIXELS_COUNT,
                                                 .pixels = texture % TEXTURE_PIXELS_COUNT,
                                                 .cube = cube});
    }
}
