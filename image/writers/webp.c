// Lossy WebP. Each frame of an animation is compressed as a still picture once its last row
// arrives, so only one frame's pixels are ever held. A turning sky has no still parts, so
// libwebp's animation encoder, which looks for them, would only cost time and memory.

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "image/writers/writer.h"

enum {
    EFFORT = 2, // of 0 to 6: the lowest that chooses its predictions with any care
    MAX_FRAME_MILLISECONDS = (1 << 24) - 1,
};

typedef struct {
    WebPMux *animation; // NULL for a still picture
    uint8_t rgba[];
} Webp;

static size_t frame_bytes(const EncodeOptions *options) {
    return (size_t)options->width * options->height * 4;
}

static bool check_mux(WebPMuxError status, Error *error) {
    if (status == WEBP_MUX_OK)
        return true;
    return fail(error, status == WEBP_MUX_MEMORY_ERROR ? ERROR_BUSY : ERROR_INTERNAL, NULL,
                "assembling a WebP animation: libwebp's error %d", status);
}

static bool open_webp(Encoder *encoder, Error *error) {
    Webp *webp =
        encoder_allocate_state(encoder, sizeof *webp + frame_bytes(&encoder->options), error);
    if (!webp)
        return false;
    webp->animation = NULL;
    if (encoder->options.frames == 1)
        return true;
    webp->animation = WebPMuxNew();
    if (!webp->animation)
        return check_mux(WEBP_MUX_MEMORY_ERROR, error);
    const WebPMuxAnimParams forever = {.loop_count = 0};
    return check_mux(WebPMuxSetAnimationParams(webp->animation, &forever), error);
}

static int on_output(const uint8_t *data, size_t size, const WebPPicture *picture) {
    Error unused; // libwebp reports it as a bad write
    return buffer_append(picture->custom_ptr, data, size, &unused);
}

static bool compress_frame(const EncodeOptions *options, const uint8_t *rgba, Buffer *file,
                           Error *error) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return fail(error, ERROR_INTERNAL, NULL, "libwebp is not the version that was built with");
    config.quality = options->quality;
    config.method = EFFORT;
    picture.width = options->width;
    picture.height = options->height;
    picture.writer = on_output;
    picture.custom_ptr = file;
    bool done = (options->alpha ? WebPPictureImportRGBA
                                : WebPPictureImportRGBX)(&picture, rgba, 4 * options->width) &&
                WebPEncode(&config, &picture);
    WebPEncodingError status = picture.error_code;
    WebPPictureFree(&picture);
    if (status == VP8_ENC_ERROR_PARTITION0_OVERFLOW || status == VP8_ENC_ERROR_PARTITION_OVERFLOW)
        return fail(error, ERROR_BAD_PARAMETER, "format",
                    "this picture has more detail than a WebP file can hold; lower its size or "
                    "quality, or use format=png or jpeg");
    return done || fail(error, ERROR_BUSY, NULL, "writing a WebP: libwebp's error %d", status);
}

// Frames start on whole milliseconds, so rounding does not add up over the turn.
static int frame_milliseconds(const EncodeOptions *options, int frame) {
    double each = 1000 * options->duration / options->frames;
    double rounded = round(each * (frame + 1)) - round(each * frame);
    return (int)CLAMP(rounded, 1, MAX_FRAME_MILLISECONDS);
}

// Moves the still picture in the encoder's file to the end of the animation.
static bool push_frame(Encoder *encoder, WebPMux *animation, Error *error) {
    WebPMuxFrameInfo frame = {.bitstream = {encoder->file.data, encoder->file.size},
                              .duration = frame_milliseconds(&encoder->options, encoder->frame),
                              .id = WEBP_CHUNK_ANMF,
                              .dispose_method = WEBP_MUX_DISPOSE_NONE,
                              .blend_method = WEBP_MUX_NO_BLEND};
    encoder->file.size = 0;
    return check_mux(WebPMuxPushFrame(animation, &frame, true), error);
}

static bool write_webp(Encoder *encoder, const void *rows, int count, Error *error) {
    Webp *webp = encoder->state;
    size_t row_bytes = (size_t)encoder->options.width * 4;
    memcpy(webp->rgba + encoder->row * row_bytes, rows, count * row_bytes);
    if (encoder->row + count < encoder->options.height)
        return true;
    return compress_frame(&encoder->options, webp->rgba, &encoder->file, error) &&
           (!webp->animation || push_frame(encoder, webp->animation, error));
}

static bool finish_webp(Encoder *encoder, Error *error) {
    Webp *webp = encoder->state;
    if (!webp->animation)
        return true;
    WebPData whole;
    if (!check_mux(WebPMuxAssemble(webp->animation, &whole), error))
        return false;
    WebPMuxDelete(g_steal_pointer(&webp->animation));
    bool done = buffer_append(&encoder->file, whole.bytes, whole.size, error);
    WebPDataClear(&whole);
    return done;
}

static void close_webp(void *state) {
    Webp *webp = state;
    WebPMuxDelete(webp->animation);
    free(webp);
}

// One frame's pixels and libwebp's work on them, which is far more with alpha, and two copies of
// the file at the size of noise.
static size_t webp_peak_bytes(const EncodeOptions *options) {
    size_t pixels = frame_bytes(options) / 4;
    size_t working = pixels * (options->alpha ? 40 : 8);
    size_t file = (pixels * (options->alpha ? 5 : 3) / 2 + 1024) * MAX(options->frames, 1);
    return 2 * MIB + working + 2 * file;
}

const Writer webp_writer = {
    .name = "WebP",
    .media_type = "image/webp",
    .max_side = WEBP_MAX_DIMENSION,
    .animates = true,
    .open = open_webp,
    .write = write_webp,
    .finish = finish_webp,
    .close = close_webp,
    .peak_bytes = webp_peak_bytes,
};
