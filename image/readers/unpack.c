#include "image/readers/unpack.h"

#include <glib.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <zstd.h>

// zstd refuses a larger window. A writer that streams does not know how much is to come, so below
// its ultra levels it may ask for the usual window however little it writes.
#define ZSTD_MAX_WINDOW (128 * MIB)
#define ZSTD_USUAL_WINDOW (8 * MIB)

struct Unpacker {
    struct inflate_state zlib;
    ZSTD_DCtx *zstd; // NULL for zlib
    ZSTD_inBuffer input;
    bool ended;
};

static void start_zlib(struct inflate_state *state, Bytes stream) {
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)stream.data;
    state->avail_in = MIN(stream.size, UINT32_MAX);
}

bool inflate_zlib(Bytes stream, void *out, size_t *size) {
    struct inflate_state state;
    start_zlib(&state, stream);
    state.next_out = out;
    state.avail_out = MIN(*size, UINT32_MAX);
    bool whole = isal_inflate_stateless(&state) == ISAL_DECOMP_OK;
    *size = state.next_out - (uint8_t *)out;
    return whole;
}

Unpacker *unpacker_open(Packer packer, Bytes stream) {
    Unpacker *unpacker = calloc(1, sizeof *unpacker);
    if (!unpacker)
        return NULL;
    start_zlib(&unpacker->zlib, stream);
    unpacker->input = (ZSTD_inBuffer){stream.data, stream.size, 0};
    unpacker->zstd = packer == PACKED_ZSTD ? ZSTD_createDCtx() : NULL;
    if (packer == PACKED_ZSTD && !unpacker->zstd)
        g_clear_pointer(&unpacker, free);
    return unpacker;
}

void unpacker_close(Unpacker *unpacker) {
    if (unpacker)
        ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker);
}

// These two unpack until `out` is full or the stream has no more, and are false if it is damaged.
static bool unpack_zlib(Unpacker *unpacker, ZSTD_outBuffer *out) {
    struct inflate_state *state = &unpacker->zlib;
    state->next_out = out->dst;
    state->avail_out = out->size;
    bool sound = isal_inflate(state) == ISAL_DECOMP_OK;
    out->pos = out->size - state->avail_out;
    unpacker->ended = state->block_state == ISAL_BLOCK_FINISH;
    return sound;
}

static bool unpack_zstd(Unpacker *unpacker, ZSTD_outBuffer *out) {
    ZSTD_inBuffer *input = &unpacker->input;
    do {
        size_t awaited = ZSTD_decompressStream(unpacker->zstd, out, input);
        if (ZSTD_isError(awaited))
            return false;
        unpacker->ended = awaited == 0 && input->pos == input->size;
    } while (out->pos < out->size && input->pos < input->size);
    return true;
}

static bool unpack(Unpacker *unpacker, ZSTD_outBuffer *out) {
    return unpacker->ended || (unpacker->zstd ? unpack_zstd : unpack_zlib)(unpacker, out);
}

bool unpacker_read(Unpacker *unpacker, void *out, size_t size) {
    ZSTD_outBuffer room = {out, size, 0};
    return unpack(unpacker, &room) && room.pos == size;
}

bool unpacker_finish(Unpacker *unpacker) {
    uint8_t extra;
    ZSTD_outBuffer room = {&extra, 1, 0};
    return unpack(unpacker, &room) && room.pos == 0 && unpacker->ended;
}

size_t zstd_window_bytes(size_t size) {
    return CLAMP(size, ZSTD_USUAL_WINDOW, ZSTD_MAX_WINDOW);
}
