#include "image/readers/inflate.h"

#include <isa-l/igzip_lib.h>

bool inflate_zlib(Bytes stream, void *out, size_t *size) {
    if (stream.size > UINT32_MAX || *size > UINT32_MAX)
        return false;
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)stream.data;
    state.avail_in = stream.size;
    state.next_out = out;
    state.avail_out = *size;
    bool whole = isal_inflate_stateless(&state) == ISAL_DECOMP_OK;
    *size -= state.avail_out;
    return whole;
}
