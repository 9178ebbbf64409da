#include "renderer/blocks.h"

#include <glib.h>

#include "image/readers/pixel_format.h"
#include "renderer/egl.h"

// A picture goes through Mesa in pieces, which keeps its copies small and within its size limit.
enum { PIECE_TEXELS = 1 << 16, PIECE_BLOCKS_A_SIDE = 1024 };

// Both last until the process ends. Contexts are used again, since each compiles code for a format.
static Egl *egl;
static GAsyncQueue *idle_contexts;

bool blocks_start(Error *error) {
    if (egl)
        return true;
    g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    idle_contexts = g_async_queue_new();
    egl = egl_open(true, error);
    return egl != NULL;
}

// Reads back a piece whose rows are as far apart as the whole image's.
static void expand_piece(const PixelFormat *format, const uint8_t *blocks, const Image *piece) {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format->gl_format, piece->width, piece->height, 0,
                           (GLsizei)pixel_picture_bytes(format, piece->width, piece->height, 1),
                           blocks);
    glGetTexImage(GL_TEXTURE_2D, 0, piece->hdr ? GL_RGB : GL_RGBA,
                  piece->hdr ? GL_UNSIGNED_INT_5_9_9_9_REV : GL_UNSIGNED_BYTE, piece->texels);
}

// A piece is whole rows of blocks, or a part of one row, so its blocks lie together.
static bool expand_pieces(const PixelFormat *format, const uint8_t *blocks, Image *into,
                          Error *error) {
    int width = MIN(into->width, PIECE_BLOCKS_A_SIDE * format->block_width);
    int block_rows = width < into->width ? 1 : PIECE_TEXELS / (width * format->block_height);
    int height = MIN(block_rows, PIECE_BLOCKS_A_SIDE) * format->block_height;
    glPixelStorei(GL_PACK_ROW_LENGTH, into->width);
    for (int y = 0; y < into->height; y += height)
        for (int x = 0; x < into->width; x += width) {
            Image piece = {MIN(width, into->width - x), MIN(height, into->height - y), into->hdr,
                           into->texels + (size_t)y * into->width + x};
            expand_piece(format, blocks, &piece);
            if (!gl_check("expanding blocks", error))
                return false;
            blocks += pixel_picture_bytes(format, piece.width, piece.height, 1);
        }
    return true;
}

static GlContext *take_context(Error *error) {
    GlContext *context = g_async_queue_try_pop(idle_contexts);
    if (!context)
        return egl_enter_alone(egl, error);
    return egl_resume(egl, context, error) ? context : NULL;
}

bool blocks_decode(unsigned gl_format, Bytes blocks, Image *into, Error *error) {
    PixelFormat format;
    if (!egl || !pixel_format_find(NAMED_BY_OPENGL, gl_format, &format) ||
        !pixel_format_has_blocks(&format))
        return fail(error, ERROR_INTERNAL, NULL, "no decoder is ready for format 0x%X", gl_format);
    GlContext *context = take_context(error);
    if (!context)
        return false;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    // Otherwise it makes room for levels.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    bool expanded = expand_pieces(&format, blocks.data, into, error);
    glDeleteTextures(1, &texture);
    egl_suspend(egl);
    g_async_queue_push(idle_contexts, context);
    if (expanded && !into->hdr)
        for (size_t i = 0; i < (size_t)into->width * into->height; i++)
            into->texels[i] |= TEXEL_OPAQUE;
    return expanded;
}
