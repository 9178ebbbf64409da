// OpenEXR, through the library's RGBA interface: the only one that reads every compression rightly.
// It opens files by name, so it is given a memory file; and it reads on one thread, so each of our
// threads opens that file for itself and takes strips in turn.
#include <ImfCRgbaFile.h>
#include <glib.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/parallel.h"
#include "image/memory_files.h"
#include "image/readers/exr_header.h"

enum { RUN = 256, MIN_STRIP_ROWS = 16, TEXELS_PER_THREAD = 1 << 18 };

// The library's buffers and its decompressor's, in chunks; and its tables, for each chunk.
enum { CHUNK_COPIES = 6, BYTES_PER_CHUNK = 32 };

typedef struct {
    const ExrHeader *header;
    Image *into;
    char path[32];
    atomic_int next_row; // counted from the top of the stored pixels
    atomic_bool failed;
} Job;

static bool sniff(Bytes start) {
    return bytes_start_with(start, "\x76\x2F\x31\x01", 4);
}

static int strip_rows(const ExrHeader *header) {
    return (MIN_STRIP_ROWS + header->chunk_rows - 1) / header->chunk_rows * header->chunk_rows;
}

static size_t strip_bytes(const ExrHeader *header) {
    return header->stored.width * strip_rows(header) * sizeof(ImfRgba);
}

static int thread_count(const ExrHeader *header) {
    int64_t worthwhile = MIN(header->stored.width * header->stored.height / TEXELS_PER_THREAD,
                             header->stored.height / strip_rows(header));
    return (int)CLAMP(worthwhile, 1, parallel_width());
}

static bool read_header(Bytes file, Header *header, Error *error) {
    ExrHeader exr;
    if (!exr_read_header(file, &exr, error))
        return false;
    size_t each_thread = 2 * strip_bytes(&exr) + CHUNK_COPIES * exr.chunk_bytes +
                         BYTES_PER_CHUNK * exr.chunk_count + 4 * MIB;
    header->info = (ImageInfo){.hdr = true,
                               .cubemap = exr.cube,
                               .lossy = exr.lossy,
                               .working_bytes = file.size + thread_count(&exr) * each_thread};
    return header_set_size(header, exr.shown.width, exr.shown.height, error);
}

static void convert_primaries(const float to_srgb[3][3], float light[4]) {
    float given[3];
    for (int i = 0; i < 3; i++)
        given[i] = light[i] > 0 ? MIN(light[i], TEXEL_MAX_LIGHT) : 0;
    for (int i = 0; i < 3; i++)
        light[i] = given[0] * to_srgb[0][i] + given[1] * to_srgb[1][i] + given[2] * to_srgb[2][i];
}

// Puts what lies within the frame of stored row number `row` in its place.
static void place_row(const Job *job, int row, const ImfRgba *pixels) {
    const ExrHeader *header = job->header;
    int64_t y = (int64_t)header->stored.top + row - header->shown.top;
    int64_t left = (int64_t)header->stored.left - header->shown.left;
    int64_t end = MIN(left + header->stored.width, header->shown.width);
    if (y < 0 || y >= header->shown.height)
        return;
    float light[RUN][4];
    for (int64_t x = MAX(left, 0); x < end; x += RUN) {
        int count = (int)MIN(RUN, end - x);
        ImfHalfToFloatArray(4 * count, (const ImfHalf *)&pixels[x - left], light[0]);
        for (int i = 0; i < count && header->other_primaries; i++)
            convert_primaries(header->to_srgb, light[i]);
        texels_from_light(light[0], count, true, job->into->texels + y * header->shown.width + x);
    }
}

static bool read_strips(Job *job, ImfInputFile *input, ImfRgba *strip) {
    ExrWindow stored = job->header->stored;
    int left, top, right, bottom, rows = strip_rows(job->header);
    ImfHeaderDataWindow(ImfInputHeader(input), &left, &top, &right, &bottom);
    if (left != stored.left || top != stored.top || right != left + stored.width - 1 ||
        !(ImfInputChannels(input) & (IMF_WRITE_RGB | IMF_WRITE_Y)))
        return false;
    for (int row; !job->failed && (row = atomic_fetch_add(&job->next_row, rows)) < stored.height;) {
        int count = (int)MIN(rows, stored.height - row);
        // The library wants to be told where pixel 0,0 would be.
        uintptr_t origin = (uintptr_t)strip - ((top + row) * stored.width + left) * sizeof *strip;
        if (!ImfInputSetFrameBuffer(input, (ImfRgba *)origin, 1, stored.width) ||
            !ImfInputReadPixels(input, top + row, top + row + count - 1))
            return false;
        for (int i = 0; i < count; i++)
            place_row(job, row + i, strip + i * stored.width);
    }
    return true;
}

static void read_on_thread(void *context, G_GNUC_UNUSED int index) {
    Job *job = context;
    ImfInputFile *input = ImfOpenInputFile(job->path);
    ImfRgba *strip = calloc(1, strip_bytes(job->header));
    if (!input || !strip || !read_strips(job, input, strip))
        job->failed = true;
    free(strip);
    if (input)
        ImfCloseInputFile(input);
}

// OpenEXR's cubes are right-handed. Mirroring X keeps in front what its panoramas have there.
static void arrange_cube(Image *column) {
    size_t face = texel_count(column->width, column->width);
    for (size_t i = 0; i < face; i++) {
        Texel kept = column->texels[i];
        column->texels[i] = column->texels[face + i];
        column->texels[face + i] = kept;
    }
    for (size_t cap = 2; cap < 4; cap++)
        flip_image(&(Image){column->width, column->width, true, column->texels + cap * face},
                   FLIP_X | FLIP_Y);
}

static bool read_pixels(Bytes file, Job *job, Error *error) {
    AUTO_CLOSE int descriptor = memory_file_take();
    if (descriptor < 0)
        return fail_errno(error, "needs a memory file");
    if (!file_write(descriptor, file.data, file.size, error))
        return false;
    g_snprintf(job->path, sizeof job->path, "/proc/self/fd/%d", descriptor);
    parallel_for(thread_count(job->header), read_on_thread, job);
    return !job->failed ||
           fail(error, ERROR_BAD_IMAGE, NULL, "ends early or is damaged: copy or save it again");
}

static bool decode(Bytes file, G_GNUC_UNUSED BlockDecoder *blocks, Image *into, Error *error) {
    ExrHeader header;
    if (!exr_read_header(file, &header, error))
        return false;
    if (header.levels_missing)
        return fail_ends_early(error);
    if (header.stored.width < into->width || header.stored.height < into->height)
        memset(into->texels, 0, texel_count(into->width, into->height) * sizeof(Texel));
    if (!read_pixels(file, &(Job){.header = &header, .into = into}, error))
        return false;
    if (header.cube)
        arrange_cube(into);
    return true;
}

const Reader exr_reader = {"OpenEXR", "an OpenEXR file", sniff, read_header, decode};
