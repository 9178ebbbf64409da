#include "image/decode.h"

#include <glib.h>
#include <stdlib.h>

#include "image/readers/foreign.h"
#include "image/readers/reader.h"

// Allowed to every reader for tables, rows and a library's state.
#define SMALL_THINGS_BYTES (2 * MIB)

enum { MAX_NAME_BYTES = 255 };

// TGA is last, since it has no magic number.
static const Reader *const readers[] = {
    &png_reader, &jpeg_reader, &webp_reader, &bmp_reader,  &radiance_reader,
    &exr_reader, &dds_reader,  &ktx_reader,  &ktx2_reader, &tga_reader,
};

static const Reader *reader_for(Bytes start) {
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (readers[i]->sniff(start))
            return readers[i];
    return NULL;
}

bool image_is_known(Bytes start) {
    return reader_for(start) != NULL;
}

// As curl sends when the @ before a file's name is left out.
static bool is_only_a_file_name(Bytes file) {
    g_autofree char *text = g_strndup((const char *)file.data, MIN(file.size, MAX_NAME_BYTES));
    return strlen(text) == file.size && g_utf8_validate(text, -1, NULL) &&
           g_regex_match_simple("^[^[:cntrl:]]+\\.[[:alpha:]]{3,4}2?$", text, 0, 0);
}

static bool refuse_unknown(Bytes file, Error *error) {
    if (file.size == 0)
        return fail(error, ERROR_BAD_IMAGE, NULL, "is empty");
    if (bytes_start_with(file, "version https://git-lfs", 23))
        return fail_unsupported(error, "is a Git LFS pointer: fetch the picture with git lfs pull");
    if (is_only_a_file_name(file))
        return fail_unsupported(error, "holds only a file's name, not a picture: send the file "
                                       "itself (in curl, put @ before its name)");
    const ForeignFormat *foreign = foreign_format(file);
    if (foreign)
        return fail_unsupported(error, "is %s, which is not supported: save it as %s",
                                foreign->noun, foreign->save_as);
    g_autoptr(GString) names = g_string_new(readers[0]->name);
    for (size_t i = 1; i < G_N_ELEMENTS(readers); i++)
        g_string_append_printf(names, ", %s", readers[i]->name);
    return fail_unsupported(error, "is not a picture in a supported format (%s)", names->str);
}

static bool name_the_format(const Reader *reader, Error *error) {
    return fail(error, error->code, NULL, "is %s that %s", reader->noun, error->detail);
}

static const Reader *read_header(Bytes file, Header *header, Error *error) {
    *header = (Header){0};
    const Reader *reader = reader_for(file);
    bool read = reader ? reader->read_header(file, header, error) || name_the_format(reader, error)
                       : refuse_unknown(file, error);
    return read ? reader : NULL;
}

static ImageInfo upright_info(const Reader *reader, const Header *header) {
    ImageInfo info = header->info;
    info.format = reader->name;
    info.working_bytes += SMALL_THINGS_BYTES;
    if (header->orientation & TRANSPOSE) {
        info.width = header->info.height;
        info.height = header->info.width;
        info.working_bytes += texel_count(info.width, info.height) * sizeof(Texel);
    }
    return info;
}

bool image_read_info(Bytes file, ImageInfo *info, Error *error) {
    Header header;
    const Reader *reader = read_header(file, &header, error);
    if (reader)
        *info = upright_info(reader, &header);
    return reader != NULL;
}

static bool decode_transposed(const Reader *reader, Bytes file, BlockDecoder *blocks, Image *into,
                              Error *error) {
    Image stored = {into->height, into->width, into->hdr,
                    malloc(texel_count(into->width, into->height) * sizeof(Texel))};
    if (!stored.texels)
        return fail_no_memory(error);
    bool decoded = reader->decode(file, blocks, &stored, error);
    if (decoded)
        transpose_image(&stored, into);
    free(stored.texels);
    return decoded;
}

bool image_decode(Bytes file, const ImageInfo *info, BlockDecoder *blocks, Texel *texels,
                  Error *error) {
    Header header;
    const Reader *reader = read_header(file, &header, error);
    if (!reader)
        return false;
    ImageInfo found = upright_info(reader, &header);
    if (found.width != info->width || found.height != info->height ||
        (found.needs_blocks && !blocks))
        return fail(error, ERROR_INTERNAL, NULL, "is not the picture that was prepared for");
    Image image = {found.width, found.height, found.hdr, texels};
    if (!(header.orientation & TRANSPOSE ? decode_transposed(reader, file, blocks, &image, error)
                                         : reader->decode(file, blocks, &image, error)))
        return name_the_format(reader, error);
    int faces = found.cubemap ? 6 : 1;
    image.height /= faces;
    for (int face = 0; face < faces; face++) {
        image.texels = texels + face * texel_count(image.width, image.height);
        flip_image(&image, header.orientation);
    }
    return true;
}
