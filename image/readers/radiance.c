// Radiance pictures (.hdr, .pic): lines of text, a blank line, the size, then rows of pixels that
// are three mantissas and one exponent each.
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "image/readers/reader.h"

enum { LINE_BYTES = 128, MAX_PLANAR_WIDTH = 32767, RUN = 256, EXPONENT_BIAS = 128 + 8 };

typedef struct {
    bool xyz;
    bool encoded;   // as sRGB, which is how ImageMagick saves an ordinary picture
    double gain[3]; // what the header says the light has been multiplied by
    Bytes pixels;
} Radiance;

static const float rgb_from_xyz[3][3] = {
    {3.2406f, -1.5372f, -0.4986f}, {-0.9689f, 1.8758f, 0.0415f}, {0.0557f, -0.2040f, 1.0570f}};

// The name after "#?" is the writer's to choose.
static bool sniff(Bytes start) {
    return bytes_start_with(start, "#?RADIANCE", 10) || bytes_start_with(start, "#?RGBE", 6) ||
           (bytes_start_with(start, "#?", 2) &&
            memmem(start.data, MIN(start.size, IMAGE_SNIFF_BYTES), "\nFORMAT=32-bit_", 15));
}

// Gives as much of the line as fits, without the space at its end.
static bool take_line(Bytes *rest, char line[LINE_BYTES]) {
    const uint8_t *end = memchr(rest->data, '\n', rest->size);
    if (!end)
        return false;
    size_t length = end - rest->data;
    snprintf(line, LINE_BYTES, "%.*s", (int)MIN(length, LINE_BYTES - 1), (const char *)rest->data);
    g_strchomp(line);
    return take_bytes(rest, length + 1, NULL);
}

// Writers that know of no exposure put 0.
static double read_factor(char **text) {
    double factor = g_ascii_strtod(*text, text);
    return isfinite(factor) && factor > 0 ? factor : 1;
}

static bool parse_setting(char *line, Radiance *radiance, Error *error) {
    char *value = strchr(line, '=');
    if (!value)
        return true;
    *value++ = '\0';
    if (strcmp(line, "FORMAT") == 0) {
        radiance->xyz = strstr(value, "32-bit_rle_xyze");
        if (!radiance->xyz && !strstr(value, "32-bit_rle_rgbe"))
            return fail_unsupported(error, "holds neither RGBE nor XYZE pixels: save it as RGBE");
    } else if (strcmp(line, "GAMMA") == 0) {
        radiance->encoded = fabs(read_factor(&value) - 1 / 2.2) < 0.01;
    } else if (strcmp(line, "EXPOSURE") == 0) {
        double exposure = read_factor(&value);
        for (int channel = 0; channel < 3; channel++)
            radiance->gain[channel] *= exposure;
    } else if (strcmp(line, "COLORCORR") == 0) {
        for (int channel = 0; channel < 3; channel++)
            radiance->gain[channel] *= read_factor(&value);
    }
    return true;
}

// One half of "-Y 512 +X 1024": which axis, which way it runs with Y pointing up, and how far.
static bool parse_axis(char **text, char *axis, int64_t *length, Orientation *orientation) {
    char *at = *text + strspn(*text, " \t");
    if ((at[0] != '+' && at[0] != '-') || (at[1] != 'X' && at[1] != 'Y'))
        return false;
    *axis = at[1];
    *orientation |= strncmp(at, "-X", 2) == 0   ? FLIP_X
                    : strncmp(at, "+Y", 2) == 0 ? FLIP_Y
                                                : UPRIGHT;
    *length = g_ascii_strtoll(at + 2, text, 10);
    return true;
}

static bool parse(Bytes file, Radiance *radiance, Header *header, Error *error) {
    *radiance = (Radiance){.gain = {1, 1, 1}, .pixels = file};
    char line[LINE_BYTES], *text = line, across_rows, along_rows;
    for (bool blank = false, in_header = true; in_header;) {
        if (!take_line(&radiance->pixels, line))
            return fail_ends_early(error);
        blank = blank || !line[0];
        in_header = !blank || !line[0] || line[0] == '#';
        if (!blank && !parse_setting(line, radiance, error))
            return false;
    }
    int64_t width, height;
    if (!parse_axis(&text, &across_rows, &height, &header->orientation) ||
        !parse_axis(&text, &along_rows, &width, &header->orientation) || across_rows == along_rows)
        return fail_damaged(error, "its header is not followed by its size");
    if (along_rows == 'Y')
        header->orientation |= TRANSPOSE;
    header->info.hdr = true;
    return header_set_size(header, width, height, error);
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Radiance radiance;
    return parse(file, &radiance, header, error);
}

// One of a row's four planes, as runs and literals.
static bool read_plane(Bytes *rest, size_t width, uint8_t *plane, Error *error) {
    for (size_t x = 0, count; x < width; x += count) {
        Bytes code, data;
        if (!take_bytes(rest, 1, &code))
            return fail_ends_early(error);
        bool run = *code.data > 128;
        count = run ? *code.data - 128 : *code.data;
        if (count > width - x)
            return fail_damaged(error, "a run of pixels passes the end of its row");
        if (!take_bytes(rest, run ? 1 : count, &data))
            return fail_ends_early(error);
        if (run)
            memset(plane + x, *data.data, count);
        else
            memcpy(plane + x, data.data, count);
    }
    return true;
}

// The older form: whole pixels, where 1,1,1,n repeats the last, and further ones are higher digits.
static bool read_flat_row(Bytes *rest, size_t width, uint8_t *planes, Error *error) {
    for (size_t x = 0, shift = 0; x < width;) {
        Bytes pixel;
        if (!take_bytes(rest, 4, &pixel))
            return fail_ends_early(error);
        bool repeat = x > 0 && bytes_start_with(pixel, "\1\1\1", 3);
        size_t count = repeat ? (size_t)pixel.data[3] << shift : 1;
        if (count > width - x)
            return fail_damaged(error, "a run of pixels passes the end of its row");
        for (uint8_t i = 0, *at = planes + x; i < 4; i++, at += width)
            memset(at, repeat ? at[-1] : pixel.data[i], count);
        shift = repeat ? MIN(shift + 8, 32) : 0;
        x += count;
    }
    return true;
}

static bool read_row(Bytes *rest, size_t width, uint8_t *planes, Error *error) {
    const uint8_t *mark = rest->data;
    if (width > MAX_PLANAR_WIDTH || rest->size < 4 || mark[0] != 2 || mark[1] != 2 || mark[2] > 127)
        return read_flat_row(rest, width, planes, error);
    if ((size_t)(mark[2] << 8 | mark[3]) != width)
        return fail_damaged(error, "a row is not as long as the header says");
    take_bytes(rest, 4, NULL);
    for (int plane = 0; plane < 4; plane++)
        if (!read_plane(rest, width, planes + plane * width, error))
            return false;
    return true;
}

static void convert_from_xyz(float light[4]) {
    float x = light[0], y = light[1], z = light[2];
    for (int i = 0; i < 3; i++)
        light[i] = rgb_from_xyz[i][0] * x + rgb_from_xyz[i][1] * y + rgb_from_xyz[i][2] * z;
}

// The light of a mantissa of 1 in each channel, by exponent.
typedef struct {
    float of[256][3];
} Steps;

static void convert_row(const Radiance *radiance, const uint8_t *planes, size_t width,
                        const Steps *steps, Texel *texels) {
    float light[RUN][4] = {0};
    for (size_t start = 0; start < width; start += RUN) {
        size_t count = MIN(RUN, width - start);
        const uint8_t *at = planes + start;
        for (size_t i = 0; i < count; i++) {
            const float *step = steps->of[at[3 * width + i]];
            light[i][0] = (float)at[i] * step[0];
            light[i][1] = (float)at[width + i] * step[1];
            light[i][2] = (float)at[2 * width + i] * step[2];
        }
        for (size_t i = 0; i < count && radiance->xyz; i++)
            convert_from_xyz(light[i]);
        for (size_t i = 0; i < 4 * count && radiance->encoded; i++)
            light[i / 4][i % 4] = srgb_to_light(light[i / 4][i % 4]);
        texels_from_light(light[0], count, true, texels + start);
    }
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    Radiance radiance;
    if (!parse(file, &radiance, &(Header){0}, error))
        return false;
    Steps steps = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        for (int channel = 0; channel < 3; channel++)
            steps.of[exponent][channel] =
                ldexpf(1, exponent - EXPONENT_BIAS) / radiance.gain[channel];
    size_t width = into->width;
    uint8_t *planes = calloc(4, width);
    bool decoded = planes || fail_no_memory(error);
    for (int y = 0; y < into->height && decoded; y++) {
        decoded = read_row(&radiance.pixels, width, planes, error);
        convert_row(&radiance, planes, width, &steps, into->texels + y * width);
    }
    free(planes);
    return decoded;
}

const Reader radiance_reader = {"Radiance", "a Radiance picture", sniff, read_header, decode};
