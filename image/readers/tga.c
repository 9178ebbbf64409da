// Truevision TGA, through stb_image.
#include <glib.h>

#include "image/readers/stb.h"

enum { HEADER_BYTES = 18 };
enum { MAPPED = 1, TRUE_COLOR = 2, GREY = 3, RUN_LENGTH = 8 };
enum { RIGHT_TO_LEFT = 0x10, INTERLEAVED = 0xC0 };

typedef struct {
    int id_bytes, map_type, kind;
    bool run_length;
    int map_first, map_length, map_bits;
    int width, height, bits, descriptor;
} Tga;

static Tga parse(const uint8_t *at) {
    return (Tga){.id_bytes = at[0],
                 .map_type = at[1],
                 .kind = at[2] & ~RUN_LENGTH,
                 .run_length = at[2] & RUN_LENGTH,
                 .map_first = little16(at + 3),
                 .map_length = little16(at + 5),
                 .map_bits = at[7],
                 .width = little16(at + 12),
                 .height = little16(at + 14),
                 .bits = at[16],
                 .descriptor = at[17]};
}

static bool is_color_depth(int bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

// There is no magic number, so every field must make sense. Text never does: its second and third
// bytes would be control characters.
static bool sniff(Bytes start) {
    if (start.size < HEADER_BYTES)
        return false;
    Tga tga = parse(start.data);
    bool has_map = tga.map_type == 1 && tga.map_length > 0 && is_color_depth(tga.map_bits);
    bool one_number = tga.bits == 8 || tga.bits == 16;
    bool known_pixels = tga.kind == TRUE_COLOR ? is_color_depth(tga.bits)
                        : tga.kind == MAPPED   ? one_number && has_map
                                               : one_number && tga.kind == GREY;
    return known_pixels && (has_map || tga.map_type == 0) && tga.width > 0 && tga.height > 0 &&
           !(tga.descriptor & INTERLEAVED);
}

static bool read_header(Bytes file, Header *header, Error *error) {
    Tga tga = parse(file.data);
    if (tga.map_type == 1 && (tga.kind != MAPPED || tga.map_first != 0))
        return fail_unsupported(error, "has an unusual colour map: save it with 24 or 32 bits");
    // stb_image heeds the vertical origin only.
    header->orientation = tga.descriptor & RIGHT_TO_LEFT ? FLIP_X : UPRIGHT;
    header->info.working_bytes = texel_count(tga.width, tga.height) * 4;
    return header_set_size(header, tga.width, tga.height, error);
}

static bool has_all_pixels(Bytes rest) {
    Tga tga = parse(rest.data);
    size_t map_bytes = tga.map_type * tga.map_length * ((tga.map_bits + 7) / 8);
    size_t pixel_bytes = (tga.bits + 7) / 8, count = texel_count(tga.width, tga.height);
    if (!take_bytes(&rest, HEADER_BYTES + tga.id_bytes + map_bytes, NULL))
        return false;
    if (!tga.run_length)
        return rest.size >= count * pixel_bytes;
    for (size_t seen = 0; seen < count;) {
        Bytes packet;
        if (!take_bytes(&rest, 1, &packet))
            return false;
        size_t length = MIN((size_t)(*packet.data & 127) + 1, count - seen);
        if (!take_bytes(&rest, (*packet.data & 128 ? 1 : length) * pixel_bytes, NULL))
            return false;
        seen += length;
    }
    return true;
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    return has_all_pixels(file) ? stb_decode(file, (Bytes){0}, into, error)
                                : fail_ends_early(error);
}

const Reader tga_reader = {"TGA", "a TGA", sniff, read_header, decode};
