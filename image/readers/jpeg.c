// JPEG, through libjpeg-turbo's libjpeg interface. Unlike TurboJPEG it tells one warning from
// another: some mean lost pixels, and others only an untidy camera.
#include <glib.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#include "base/parallel.h"
#include "image/readers/reader.h"
#include "image/readers/samples.h"

enum { EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2 };
enum { MAX_SCANS = 100, MAX_STRAY_BYTES = 16, ROWS_AT_ONCE = 16, BUFFERED_ROWS = 256 };
enum { MAX_BANDS = 3, BANDED_TEXELS = 6 << 20 };

typedef struct {
    struct jpeg_decompress_struct state; // first, so that callbacks can cast it to the whole
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Bytes file;
    Error *error;
} Jpeg;

typedef struct {
    Bytes file;
    Texel *texels; // of the whole picture
    unsigned top, bottom;
    bool read;
    Error error;
} Band;

typedef bool JpegAction(Jpeg *jpeg, void *result);

static bool sniff(Bytes start) {
    return bytes_start_with(start, "\xFF\xD8\xFF", 3);
}

static bool explain(j_common_ptr state, Error *error) {
    char message[JMSG_LENGTH_MAX];
    switch (state->err->msg_code) {
    case JWRN_JPEG_EOF:
    case JWRN_HIT_MARKER:
        return fail_ends_early(error);
    case JERR_OUT_OF_MEMORY:
    case JERR_IMAGE_TOO_BIG:
        return fail_no_memory(error);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
        return fail_unsupported(error, "is lossless or has over 8 bits: save it as a PNG");
    default:
        state->err->format_message(state, message);
        return fail_damaged(error, "%s", message);
    }
}

static void on_error(j_common_ptr state) {
    Jpeg *jpeg = (Jpeg *)state;
    explain(state, jpeg->error);
    longjmp(jpeg->escape, 1);
}

// Bytes left over after a scan are a writer's padding if they are few, or zeros. Otherwise the
// decoder lost its place in the scan.
static bool is_padding(const Jpeg *jpeg, size_t count) {
    if (jpeg->state.input_scan_number == 0 || count <= MAX_STRAY_BYTES)
        return true;
    size_t end = jpeg->file.size - jpeg->state.src->bytes_in_buffer;
    for (size_t back = 1; back <= MIN(count - MAX_STRAY_BYTES, end); back++)
        if (jpeg->file.data[end - back] != 0)
            return false;
    return true;
}

static void on_message(j_common_ptr state, int level) {
    int code = state->err->msg_code;
    bool harmless = level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC ||
                    (code == JWRN_EXTRANEOUS_DATA &&
                     is_padding((Jpeg *)state, (unsigned)state->err->msg_parm.i[0]));
    if (!harmless)
        on_error(state);
}

// Each scan of a progressive file is a pass over the whole picture, and takes only a few bytes.
static void on_progress(j_common_ptr state) {
    Jpeg *jpeg = (Jpeg *)state;
    if (jpeg->state.input_scan_number <= MAX_SCANS)
        return;
    error_set(jpeg->error, ERROR_BAD_IMAGE, NULL, "has over %d scans: save it again", MAX_SCANS);
    longjmp(jpeg->escape, 1);
}

static bool open_and_act(Jpeg *jpeg, JpegAction *action, void *result) {
    if (setjmp(jpeg->escape))
        return false;
    jpeg_create_decompress(&jpeg->state);
    jpeg->state.progress = &jpeg->progress;
    jpeg_mem_src(&jpeg->state, jpeg->file.data, jpeg->file.size);
    jpeg_save_markers(&jpeg->state, EXIF_MARKER, 0xFFFF);
    jpeg_save_markers(&jpeg->state, ICC_MARKER, 0xFFFF);
    jpeg_read_header(&jpeg->state, TRUE);
    return action(jpeg, result);
}

// Calls `action` once the header is read. An error in libjpeg leaves it by a jump.
static bool with_jpeg(Bytes file, JpegAction *action, void *result, Error *error) {
    Jpeg jpeg = {.progress.progress_monitor = on_progress, .file = file, .error = error};
    jpeg.state.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = on_error;
    jpeg.errors.emit_message = on_message;
    bool done = open_and_act(&jpeg, action, result);
    jpeg_destroy_decompress(&jpeg.state);
    return done;
}

// A large picture is read in bands, each by a decoder of its own that skips the rows above: that
// takes only Huffman decoding, a third or so of the work. With several scans it would take nearly
// all.
static int band_count(Jpeg *jpeg) {
    bool large = texel_count(jpeg->state.image_width, jpeg->state.image_height) >= BANDED_TEXELS;
    return large && !jpeg_has_multiple_scans(&jpeg->state) ? MIN(parallel_width(), MAX_BANDS) : 1;
}

static bool describe(Jpeg *jpeg, void *result) {
    Header *header = result;
    struct jpeg_decompress_struct *state = &jpeg->state;
    size_t working =
        PROFILE_WORKING_BYTES + (size_t)state->image_width * BUFFERED_ROWS * band_count(jpeg);
    for (jpeg_saved_marker_ptr marker = state->marker_list; marker; marker = marker->next) {
        Bytes data = {marker->data, marker->data_length};
        if (marker->marker == EXIF_MARKER && bytes_start_with(data, "Exif", 5))
            header->orientation = orientation_from_exif(data);
        working += (MAX_BANDS + 4) * data.size;
    }
    for (int i = 0; i < state->num_components && jpeg_has_multiple_scans(state); i++)
        working += sizeof(JBLOCK) * (state->comp_info[i].width_in_blocks + MAX_SAMP_FACTOR) *
                   (state->comp_info[i].height_in_blocks + MAX_SAMP_FACTOR);
    header->info.working_bytes = working;
    header->info.lossy = true;
    return header_set_size(header, state->image_width, state->image_height, jpeg->error);
}

static ColorModel model_of(const Jpeg *jpeg) {
    int components = jpeg->state.num_components;
    return components == 1 ? MODEL_GREY : components == 4 ? MODEL_CMYK : MODEL_RGB;
}

static bool read_rows(Jpeg *jpeg, void *result) {
    const Band *band = result;
    struct jpeg_decompress_struct *state = &jpeg->state;
    state->out_color_space = model_of(jpeg) == MODEL_CMYK ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(state);
    jpeg_skip_scanlines(state, band->top);
    while (state->output_scanline < band->bottom) {
        JSAMPROW rows[ROWS_AT_ONCE];
        size_t top = state->output_scanline, count = MIN(ROWS_AT_ONCE, band->bottom - top);
        for (size_t i = 0; i < count; i++)
            rows[i] = (JSAMPROW)(band->texels + (top + i) * state->output_width);
        jpeg_read_scanlines(state, rows, count);
    }
    if (band->bottom == state->output_height)
        jpeg_finish_decompress(state);
    return true;
}

static void read_band(void *bands, int index) {
    Band *band = (Band *)bands + index;
    band->read = with_jpeg(band->file, read_rows, band, &band->error);
}

static bool read_texels(Jpeg *jpeg, void *result) {
    // Lower bands are thinner, since they have more to skip.
    static const double ends[MAX_BANDS][MAX_BANDS] = {{1}, {0.58, 1}, {0.44, 0.76, 1}};
    Image *into = result;
    Band bands[MAX_BANDS] = {0};
    int count = band_count(jpeg);
    for (int i = 0; i < count; i++)
        bands[i] = (Band){.file = jpeg->file,
                          .texels = into->texels,
                          .top = i > 0 ? bands[i - 1].bottom : 0,
                          .bottom = ends[count - 1][i] * into->height};
    parallel_for(count, read_band, bands);
    for (int i = 0; i < count; i++)
        if (!bands[i].read) {
            *jpeg->error = bands[i].error;
            return false;
        }
    JOCTET *profile = NULL;
    unsigned size = 0;
    jpeg_read_icc_profile(&jpeg->state, &profile, &size);
    samples_to_texels(&(Samples){into->texels, model_of(jpeg), 4, false, {profile, size}}, into);
    free(profile);
    return true;
}

static bool read_header(Bytes file, Header *header, Error *error) {
    return with_jpeg(file, describe, header, error);
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    return with_jpeg(file, read_texels, into, error);
}

const Reader jpeg_reader = {"JPEG", "a JPEG", sniff, read_header, decode};
