#include "image/readers/exr_header.h"

#include <glib.h>
#include <lcms2.h>
#include <math.h>
#include <openexr.h>

static int64_t read_at(G_GNUC_UNUSED exr_const_context_t context, void *user, void *out,
                       uint64_t size, uint64_t offset,
                       G_GNUC_UNUSED exr_stream_error_func_ptr_t report) {
    const Bytes *file = user;
    offset = MIN(offset, file->size);
    size = MIN(size, file->size - offset);
    memcpy(out, file->data + offset, size);
    return (int64_t)size;
}

static int64_t file_size(G_GNUC_UNUSED exr_const_context_t context, void *user) {
    return (int64_t)((const Bytes *)user)->size;
}

// In place of the library's own handler, which prints.
static void ignore_message(G_GNUC_UNUSED exr_const_context_t context,
                           G_GNUC_UNUSED exr_result_t code, G_GNUC_UNUSED const char *message) {
}

static ExrWindow window_of(exr_attr_box2i_t box) {
    return (ExrWindow){box.min.x, box.min.y, (int64_t)box.max.x - box.min.x + 1,
                       (int64_t)box.max.y - box.min.y + 1};
}

static bool holds(ExrWindow outer, ExrWindow inner) {
    return outer.left <= inner.left && outer.left + outer.width >= inner.left + inner.width &&
           outer.top <= inner.top && outer.top + outer.height >= inner.top + inner.height;
}

// Pixels that overscan the frame are cut to it, and cropped ones are put back in it. A frame that
// is neither around nor within them says nothing about a sky.
static bool read_windows(exr_const_context_t context, ExrHeader *header, Error *error) {
    exr_attr_box2i_t data = {0}, display = {0};
    exr_get_data_window(context, 0, &data);
    exr_get_display_window(context, 0, &display);
    ExrWindow stored = window_of(data), frame = window_of(display);
    header->stored = stored;
    header->shown = holds(frame, stored) || holds(stored, frame) ? frame : stored;
    return header_set_size(&(Header){0}, stored.width, stored.height, error);
}

static bool read_channels(exr_const_context_t context, ExrHeader *header, Error *error) {
    const exr_attr_chlist_t *channels = NULL;
    if (exr_get_channels(context, 0, &channels) != EXR_ERR_SUCCESS || channels->num_channels < 1)
        return fail_damaged(error, "it lists no channels");
    bool has_color = false;
    for (int i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        has_color |= channel->name.length == 1 && strchr("RGBY", channel->name.str[0]);
        header->chunk_bytes += (channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4) *
                               header->stored.width * header->chunk_rows;
    }
    if (has_color)
        return true;
    g_autofree char *name = g_utf8_make_valid(channels->entries[0].name.str, -1);
    return fail_unsupported(error,
                            "has no R, G and B channels, only others such as \"%s\": save "
                            "it as one RGB layer",
                            name);
}

static void read_chunks(exr_const_context_t context, bool tiled, ExrHeader *header) {
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    exr_get_compression(context, 0, &compression);
    header->lossy = compression > EXR_COMPRESSION_PIZ;
    int32_t rows = 1, count = 0, width, levels_x = 1, levels_y = 1;
    exr_get_chunk_count(context, 0, &count);
    if (tiled) {
        exr_get_tile_sizes(context, 0, 0, 0, &width, &rows);
        exr_get_tile_levels(context, 0, &levels_x, &levels_y);
    } else {
        exr_get_scanlines_per_chunk(context, 0, &rows);
    }
    // OpenEXRCore 3.1 cannot find the later levels of a ripmap.
    exr_tile_level_mode_t mode = EXR_TILE_ONE_LEVEL;
    exr_get_tile_descriptor(context, 0, NULL, NULL, &mode, NULL);
    exr_chunk_info_t last;
    header->levels_missing = mode == EXR_TILE_MIPMAP_LEVELS &&
                             exr_read_tile_chunk_info(context, 0, 0, 0, levels_x - 1, levels_y - 1,
                                                      &last) != EXR_ERR_SUCCESS;
    header->chunk_rows = CLAMP(rows, 1, MAX_IMAGE_SIDE);
    header->chunk_count = MAX(count, 0);
}

static cmsHPROFILE linear_profile(exr_attr_chromaticities_t c) {
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){c.white_x, c.white_y, 1},
                                              &(cmsCIExyYTRIPLE){{c.red_x, c.red_y, 1},
                                                                 {c.green_x, c.green_y, 1},
                                                                 {c.blue_x, c.blue_y, 1}},
                                              (cmsToneCurve *[]){line, line, line});
    cmsFreeToneCurve(line);
    return profile;
}

// As for ACES. Primaries that make no sense are ignored.
static void read_primaries(exr_const_context_t context, ExrHeader *header) {
    static const exr_attr_chromaticities_t srgb = {.64f, .33f, .3f, .6f, .15f, .06f, .3127f, .329f};
    static const float identity[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    exr_attr_chromaticities_t given;
    if (exr_attr_get_chromaticities(context, 0, "chromaticities", &given) != EXR_ERR_SUCCESS)
        return;
    cmsHPROFILE from = linear_profile(given), to = linear_profile(srgb);
    cmsHTRANSFORM transform = from && to ? cmsCreateTransform(from, TYPE_RGB_FLT, to, TYPE_RGB_FLT,
                                                              INTENT_RELATIVE_COLORIMETRIC, 0)
                                         : NULL;
    if (transform) {
        cmsDoTransform(transform, identity, header->to_srgb, 3);
        cmsDeleteTransform(transform);
        float change = 0;
        for (int i = 0; i < 9; i++)
            change += fabsf(header->to_srgb[i / 3][i % 3] - identity[i / 3][i % 3]);
        header->other_primaries = change > 0.02f && change < 20;
    }
    cmsCloseProfile(from);
    cmsCloseProfile(to);
}

static bool read_part(exr_const_context_t context, ExrHeader *header, Error *error) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_storage(context, 0, &storage);
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return fail_unsupported(error, "holds deep pixels: flatten it");
    if (!read_windows(context, header, error))
        return false;
    read_chunks(context, storage == EXR_STORAGE_TILED, header);
    read_primaries(context, header);
    exr_envmap_t map = EXR_ENVMAP_LATLONG;
    exr_attr_get_envmap(context, 0, "envmap", &map);
    header->cube = map == EXR_ENVMAP_CUBE && header->shown.height == 6 * header->shown.width;
    return read_channels(context, header, error);
}

bool exr_read_header(Bytes file, ExrHeader *header, Error *error) {
    *header = (ExrHeader){0};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_message;
    settings.user_data = &file;
    settings.read_fn = read_at;
    settings.size_fn = file_size;
    exr_context_t context = NULL;
    exr_result_t result = exr_start_read(&context, "memory", &settings);
    bool read = result == EXR_ERR_SUCCESS
                    ? read_part(context, header, error)
                    : fail_damaged(error, "its header is cut short or cannot be read (%s)",
                                   exr_get_default_error_message(result));
    exr_finish(&context);
    return read;
}
