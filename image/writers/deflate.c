#include "image/writers/deflate.h"

bool deflate_band(Deflater *deflater, Bytes band, bool last, Buffer *file, Error *error) {
    size_t room = 2 * band.size + 1024;
    if (!buffer_reserve(file, room, error))
        return false;
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = (uint8_t *)band.data;
    stream->avail_in = band.size;
    stream->next_out = file->data + file->size;
    stream->avail_out = room;
    int status = isal_deflate_stateless(stream);
    if (status != COMP_OK)
        return fail(error, ERROR_INTERNAL, NULL, "writing a PNG: ISA-L's error %d", status);
    file->size += stream->total_out;
    return true;
}
