// WebP, through libwebp.
#include <glib.h>
#include <webp/decode.h>
#include <webp/mux.h>

#include "image/readers/reader.h"
#include "image/readers/samples.h"

enum { RIFF_HEADER = 8, LOSSLESS = 2, BUFFERED_ROWS = 256 };

static bool sniff(Bytes start) {
    return start.size >= 12 && bytes_start_with(start, "RIFF", 4) &&
           memcmp(start.data + 8, "WEBP", 4) == 0;
}

static bool check_status(VP8StatusCode status, Error *error) {
    switch (status) {
    case VP8_STATUS_OK:
        return true;
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return fail_ends_early(error);
    case VP8_STATUS_OUT_OF_MEMORY:
        return fail_no_memory(error);
    default:
        return fail_damaged(error, "its pixels do not decompress");
    }
}

// The chunk's bytes within the file, or nothing.
static Bytes find_chunk(Bytes file, const char *name) {
    WebPData chunk = {0};
    WebPMux *mux = WebPMuxCreate(&(WebPData){file.data, file.size}, false);
    WebPMuxGetChunk(mux, name, &chunk);
    WebPMuxDelete(mux);
    return (Bytes){chunk.bytes, chunk.size};
}

static bool read_header(Bytes file, Header *header, Error *error) {
    WebPBitstreamFeatures features;
    if (!check_status(WebPGetFeatures(file.data, file.size, &features), error))
        return false;
    if (features.has_animation)
        return fail_unsupported(error, "is animated: save one frame of it");
    header->orientation = orientation_from_exif(find_chunk(file, "EXIF"));
    header->info.lossy = features.format != LOSSLESS;
    // Lossless pixels, and a lossy picture's alpha, are decoded whole before they are copied out.
    size_t whole = !header->info.lossy ? 5 : features.has_alpha ? 6 : 0;
    header->info.working_bytes = PROFILE_WORKING_BYTES + (size_t)features.width * BUFFERED_ROWS +
                                 whole * texel_count(features.width, features.height);
    return header_set_size(header, features.width, features.height, error);
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    if (file.size - RIFF_HEADER < little32(file.data + 4))
        return fail_ends_early(error);
    size_t count = texel_count(into->width, into->height);
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    config.options.use_threads = true;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){
        (uint8_t *)into->texels, into->width * (int)sizeof(Texel), count * sizeof(Texel)};
    if (!check_status(WebPDecode(file.data, file.size, &config), error))
        return false;
    for (size_t i = 0; i < count; i++)
        into->texels[i] |= TEXEL_OPAQUE;
    samples_to_texels(&(Samples){into->texels, MODEL_RGB, 4, false, find_chunk(file, "ICCP")},
                      into);
    return true;
}

const Reader webp_reader = {"WebP", "a WebP", sniff, read_header, decode};
