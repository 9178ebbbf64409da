#include <ImfCRgbaFile.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/formats.h"

enum { TILE = 16 };

LightPicture light_of_picture(const Picture *picture) {
    size_t count = (size_t)picture->width * picture->height;
    LightPicture light = {picture->width, picture->height, g_new(float, 3 * count)};
    for (size_t i = 0; i < 3 * count; i++) {
        uint8_t byte = picture->rgba[i / 3 * 4 + i % 3];
        double value = byte / 255.0;
        light.rgb[i] = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    return light;
}

void light_picture_free(LightPicture *light) {
    g_clear_pointer(&light->rgb, g_free);
}

float *light_at(const LightPicture *light, int x, int y) {
    return light->rgb + 3 * ((size_t)y * light->width + x);
}

static uint8_t rgbe_byte(const LightPicture *light, int x, int y, int index) {
    const float *rgb = light_at(light, x, y);
    float most = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
    int exponent;
    frexpf(most, &exponent);
    if (most == 0)
        return 0;
    return index == 3 ? exponent + 128 : MIN(lroundf(ldexpf(rgb[index], 8 - exponent)), 255);
}

static void put_planar_row(Buffer *file, const LightPicture *light, int y) {
    put_bytes(file, (uint8_t[]){2, 2, light->width >> 8, light->width}, 4);
    for (int plane = 0; plane < 4; plane++)
        for (int x = 0, count; x < light->width; x += count) {
            int left = light->width - x, value = rgbe_byte(light, x, y, plane), run = 1;
            while (run < MIN(left, 127) && rgbe_byte(light, x + run, y, plane) == value)
                run++;
            count = run > 2 ? run : MIN(left, 5);
            put_number(file, run > 2 ? 128 + count : count, 1);
            for (int i = 0; i < (run > 2 ? 1 : count); i++)
                put_number(file, rgbe_byte(light, x + i, y, plane), 1);
        }
}

Buffer light_to_radiance(const LightPicture *light, RadianceOptions options) {
    Buffer file = {0};
    g_autofree char *usual = g_strdup_printf("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                                             light->height, light->width);
    const char *header = options.header ? options.header : usual;
    put_bytes(&file, header, strlen(header));
    for (int y = 0; y < light->height; y++) {
        if (!options.flat && light->width >= 8)
            put_planar_row(&file, light, y);
        else
            for (int i = 0; i < 4 * light->width; i++)
                put_number(&file, rgbe_byte(light, i / 4, y, i % 4), 1);
    }
    return file;
}

// The smaller levels get the first level's corner.
static void write_tiles(const char *path, const ImfHeader *header, int channels,
                        const ImfRgba *origin, int width, int height, bool ripmap) {
    ImfTiledOutputFile *out =
        ImfOpenTiledOutputFile(path, header, channels, TILE, TILE,
                               ripmap ? IMF_RIPMAP_LEVELS : IMF_MIPMAP_LEVELS, IMF_ROUND_DOWN);
    check(out && ImfTiledOutputSetFrameBuffer(out, origin, 1, width), "%s", ImfErrorMessage());
    for (int y = 0; MAX(width, height) >> y; y++)
        for (int x = 0; MAX(width, height) >> x; x++)
            if (ripmap ? width >> x && height >> y : x == y)
                check(ImfTiledOutputWriteTiles(out, 0, (MAX(width >> x, 1) - 1) / TILE, 0,
                                               (MAX(height >> y, 1) - 1) / TILE, x, y),
                      "%s", ImfErrorMessage());
    ImfCloseTiledOutputFile(out);
}

static void write_lines(const char *path, const ImfHeader *header, int channels,
                        const ImfRgba *origin, int width, int height) {
    ImfOutputFile *out = ImfOpenOutputFile(path, header, channels);
    check(out && ImfOutputSetFrameBuffer(out, origin, 1, width) &&
              ImfOutputWritePixels(out, height),
          "%s", ImfErrorMessage());
    ImfCloseOutputFile(out);
}

Buffer light_to_exr(const LightPicture *light, ExrOptions options) {
    int width = light->width, height = light->height, left = options.left, top = options.top;
    g_autofree ImfRgba *pixels = g_new0(ImfRgba, (size_t)width * height);
    for (size_t i = 0; i < (size_t)width * height; i++)
        ImfFloatToHalfArray(3, light->rgb + 3 * i, (ImfHalf *)&pixels[i]);
    const int *frame = options.frame[2] ? options.frame : (int[]){left, top, width, height};
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, left, top, left + width - 1, top + height - 1);
    ImfHeaderSetDisplayWindow(header, frame[0], frame[1], frame[0] + frame[2] - 1,
                              frame[1] + frame[3] - 1);
    ImfHeaderSetCompression(header, options.compression);
    int descriptor = memfd_create("exr", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    uintptr_t origin = (uintptr_t)pixels - (top * width + left) * sizeof *pixels;
    int channels = options.channels ? options.channels : IMF_WRITE_RGB;
    if (options.tiled)
        write_tiles(path, header, channels, (const ImfRgba *)origin, width, height, options.ripmap);
    else
        write_lines(path, header, channels, (const ImfRgba *)origin, width, height);
    ImfDeleteHeader(header);
    char *data;
    size_t size;
    check(g_file_get_contents(path, &data, &size, NULL), "cannot read back the OpenEXR file");
    close(descriptor);
    return (Buffer){(uint8_t *)data, size, size};
}

static void put_attribute(Buffer *file, const char *name, const char *type, const void *value,
                          size_t size) {
    put_bytes(file, name, strlen(name) + 1);
    put_bytes(file, type, strlen(type) + 1);
    put_number(file, size, 4);
    put_bytes(file, value, size);
}

// Channels go in the order of their names, which is taken to be blue, green, red.
Buffer light_to_float_exr(const LightPicture *light, FloatExrOptions options) {
    AUTO_BUFFER Buffer channels = {0};
    for (int i = 2; i >= 0; i--) {
        const char *name = options.names[i] ? options.names[i] : (const char *[]){"R", "G", "B"}[i];
        put_bytes(&channels, name, strlen(name) + 1);
        put_bytes(&channels, (int32_t[]){2, 0, 1, 1}, 16);
    }
    put_number(&channels, 0, 1);
    Buffer file = {0};
    const int32_t window[] = {0, 0, light->width - 1, light->height - 1};
    put_bytes(&file, (int32_t[]){IMF_MAGIC, 2}, 8);
    put_attribute(&file, "channels", "chlist", channels.data, channels.size);
    put_attribute(&file, "compression", "compression", "", 1);
    put_attribute(&file, "dataWindow", "box2i", window, 16);
    put_attribute(&file, "displayWindow", "box2i", window, 16);
    put_attribute(&file, "lineOrder", "lineOrder", "", 1);
    put_attribute(&file, "pixelAspectRatio", "float", (float[]){1}, 4);
    put_attribute(&file, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    put_attribute(&file, "screenWindowWidth", "float", (float[]){1}, 4);
    if (options.cube)
        put_attribute(&file, "envmap", "envmap", "\1", 1);
    if (options.chromaticities)
        put_attribute(&file, "chromaticities", "chromaticities", options.chromaticities, 32);
    put_number(&file, 0, 1);
    size_t first_row = file.size + 8 * light->height, row_bytes = 12 * light->width;
    for (int y = 0; y < light->height; y++)
        put_number(&file, first_row + y * (8 + row_bytes), 8);
    for (int y = 0; y < light->height; y++) {
        put_number(&file, y | row_bytes << 32, 8);
        for (int i = 0; i < 3 * light->width; i++)
            put_bytes(&file, light_at(light, i % light->width, y) + 2 - i / light->width, 4);
    }
    return file;
}
