#include <zlib.h>
#include <zstd.h>

#include "tests/support/check.h"
#include "tests/support/texture_pixels.h"

typedef struct {
    const LightPicture *light;
    TextureOptions options;
    const PixelWriter *writer;
    int width, height, faces, levels;
} Texture;

bool container_can_hold(Container container, TexturePixels pixels) {
    const PixelWriter *writer = &pixel_writers[pixels];
    return container == IN_DDS ? writer->fourcc || writer->masks[0]
                               : container != IN_DDS_DX10 || writer->dxgi;
}

static void put_words(Buffer *file, const uint32_t *words, size_t count) {
    put_bytes(file, words, count * sizeof *words);
}

static void put_face(Buffer *file, const Texture *texture, int face, int level, int alignment) {
    const PixelWriter *writer = texture->writer;
    for (int y = 0; y < MAX(texture->height >> level, 1); y += writer->block_height) {
        size_t start = file->size;
        for (int x = 0; x < MAX(texture->width >> level, 1); x += writer->block_width)
            writer->put(file, level == 0 ? light_at(texture->light, x, face * texture->height + y)
                                         : (float[]){0, 1, 1});
        put_number(file, 0, (int)((start - file->size) % alignment));
    }
}

static Buffer level_of(const Texture *texture, int level, int alignment) {
    Buffer bytes = {0};
    for (int face = 0; face < texture->faces; face++)
        put_face(&bytes, texture, face, level, alignment);
    return bytes;
}

static Buffer write_dds(const Texture *texture) {
    const PixelWriter *writer = texture->writer;
    TextureOptions options = texture->options;
    bool dx10 = options.container == IN_DDS_DX10;
    uint32_t fourcc = dx10 ? 0x30315844 : writer->fourcc;
    Buffer file = {0};
    put_bytes(&file, "DDS ", 4);
    put_words(&file,
              (uint32_t[18]){124, options.levels ? 0x21007 : 0x1007, texture->height,
                             texture->width, 0, 0, options.levels},
              18);
    put_words(&file, (uint32_t[]){32, fourcc ? 0x4 : 0x40, fourcc, 8 * writer->bytes}, 4);
    put_words(&file, writer->masks, 3);
    put_words(&file, (uint32_t[6]){0, 0x1000, options.cube ? 0xFE00 : 0}, 6);
    if (dx10)
        put_words(&file, (uint32_t[]){writer->dxgi, 3, options.cube ? 4 : 0, 1, 0}, 5);
    for (int face = 0; face < texture->faces; face++)
        for (int level = 0; level < texture->levels; level++)
            put_face(&file, texture, face, level, 1);
    return file;
}

static void put_entry(Buffer *metadata, const char *key, const char *value) {
    put_number(metadata, strlen(key) + strlen(value) + 2, 4);
    put_bytes(metadata, key, strlen(key) + 1);
    put_bytes(metadata, value, strlen(value) + 1);
    put_number(metadata, 0, (int)(-metadata->size % 4));
}

static Buffer metadata_of(const Texture *texture) {
    Buffer metadata = {0};
    put_entry(&metadata, "Author", "the tests");
    if (texture->options.orientation)
        put_entry(&metadata, "KTXorientation", texture->options.orientation);
    return metadata;
}

static Buffer write_ktx(const Texture *texture) {
    const PixelWriter *writer = texture->writer;
    AUTO_BUFFER Buffer metadata = metadata_of(texture);
    Buffer file = {0};
    put_bytes(&file, "\xABKTX 11\xBB\r\n\x1A\n", 12);
    put_words(&file,
              (uint32_t[]){0x04030201, writer->gl_type, 1, writer->gl_format,
                           writer->gl_internal_format, 0x1908, texture->width, texture->height, 0,
                           0, texture->faces, texture->options.levels, metadata.size},
              13);
    put_bytes(&file, metadata.data, metadata.size);
    for (int level = 0; level < texture->levels; level++) {
        AUTO_BUFFER Buffer bytes = level_of(texture, level, 4);
        put_number(&file, bytes.size / texture->faces, 4);
        put_bytes(&file, bytes.data, bytes.size);
    }
    return file;
}

static void put_packed(Buffer *file, Container container, Bytes bytes) {
    size_t size = 2 * bytes.size + 100;
    uint8_t *packed = g_malloc(size);
    if (container == IN_KTX2_ZSTD)
        size = ZSTD_compress(packed, size, bytes.data, bytes.size, 1);
    else if (container == IN_KTX2_ZLIB)
        assert_int_equal(compress2(packed, &size, bytes.data, bytes.size, 1), Z_OK);
    else
        memcpy(packed, bytes.data, size = bytes.size);
    put_bytes(file, packed, size);
    g_free(packed);
}

// The data format descriptor, which only repeats the Vulkan format, is left out.
static Buffer write_ktx2(const Texture *texture) {
    Container container = texture->options.container;
    AUTO_BUFFER Buffer metadata = metadata_of(texture);
    uint32_t scheme = container == IN_KTX2_ZSTD ? 2 : container == IN_KTX2_ZLIB ? 3 : 0;
    Buffer file = {0};
    put_bytes(&file, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    put_words(&file,
              (uint32_t[17]){texture->writer->vulkan, 1, texture->width, texture->height, 0, 0,
                             texture->faces, texture->options.levels, scheme, 0, 0,
                             80 + 24 * texture->levels, metadata.size},
              17);
    put_number(&file, 0, 24 * texture->levels);
    put_bytes(&file, metadata.data, metadata.size);
    for (int level = texture->levels - 1; level >= 0; level--) {
        AUTO_BUFFER Buffer bytes = level_of(texture, level, 1);
        size_t start = file.size, entry = 80 + 24 * level;
        put_packed(&file, container, buffer_bytes(&bytes));
        set_number(&file, entry, start, 8);
        set_number(&file, entry + 8, file.size - start, 8);
        set_number(&file, entry + 16, bytes.size, 8);
    }
    return file;
}

Buffer light_to_texture(const LightPicture *light, TextureOptions options) {
    check(container_can_hold(options.container, options.pixels), "no such texture");
    int faces = options.cube ? 6 : 1;
    Texture texture = {light,
                       options,
                       &pixel_writers[options.pixels],
                       light->width,
                       light->height / faces,
                       faces,
                       MAX(options.levels, 1)};
    return options.container == IN_KTX  ? write_ktx(&texture)
           : options.container < IN_KTX ? write_dds(&texture)
                                        : write_ktx2(&texture);
}

Buffer picture_to_texture(const Picture *picture, TextureOptions options) {
    g_auto(LightPicture) light = light_of_picture(picture);
    return light_to_texture(&light, options);
}
