// Saves pictures in the formats that the product reads, written from each specification or by the
// format's own library. Each function fails the test if it cannot do its job.
#pragma once

#include "tests/support/pictures.h"

// One picture in every format.

typedef struct {
    const char *name, *extension;
    bool hdr;         // holds the picture's linear light
    bool cubes;       // can hold a cubemap
    float least_psnr; // of a smooth picture, once read back
    int variant;      // for save_as()
} SavedFormat;

// Ends with one that has no name. None of them has blocks.
extern const SavedFormat saved_formats[];

// With `cube`, the picture is a column of the faces px nx py ny pz nz.
Buffer save_as(const SavedFormat *format, const Picture *picture, bool cube);

// 8-bit formats. PNG and JPEG are in pictures.h.

typedef struct {
    bool run_length, top_first, right_first, alpha;
} TgaOptions;

Buffer picture_to_tga(const Picture *picture, TgaOptions options);
Buffer picture_to_bmp(const Picture *picture);
Buffer picture_to_webp(const Picture *picture); // lossless

// TIFF-style EXIF data that hold an orientation of 1 to 8.
Buffer exif_of_orientation(int orientation);

// What a camera stores when it tags `upright` with this orientation.
Picture picture_as_stored(const Picture *upright, int orientation);

// A JPEG that shows `upright` once its orientation is heeded.
Buffer picture_to_turned_jpeg(const Picture *upright, int orientation);

// HDR formats.

typedef struct {
    int width, height;
    float *rgb; // linear light, rows from the top
} LightPicture;

LightPicture light_of_picture(const Picture *picture);
void light_picture_free(LightPicture *light);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LightPicture, light_picture_free)

float *light_at(const LightPicture *light, int x, int y);

typedef struct {
    bool flat;          // no run lengths
    const char *header; // all of the text, in place of the usual one
} RadianceOptions;

Buffer light_to_radiance(const LightPicture *light, RadianceOptions options);

typedef struct {
    int compression; // IMF_ZIP_COMPRESSION and so on
    int channels;    // IMF_WRITE_Y and so on; RGB if 0
    bool tiled;      // with levels
    bool ripmap;     // and those of every width by every height
    int left, top;   // of its pixels
    int frame[4];    // left, top, width and height of the display window, if not the pixels'
} ExrOptions;

// Halves.
Buffer light_to_exr(const LightPicture *light, ExrOptions options);

typedef struct {
    const char *names[3];        // of the channels; R, G and B if NULL
    bool cube;                   // marks it as one of OpenEXR's cubes
    const float *chromaticities; // x and y of red, green, blue and white, or NULL
} FloatExrOptions;

// Floats, uncompressed.
Buffer light_to_float_exr(const LightPicture *light, FloatExrOptions options);

// GPU textures.

typedef enum { IN_DDS, IN_DDS_DX10, IN_KTX, IN_KTX2, IN_KTX2_ZSTD, IN_KTX2_ZLIB } Container;

// A block is of one colour, that of its first pixel.
typedef enum {
    AS_RGBA8,
    AS_BGRA8,
    AS_RGB8,
    AS_RGB565,
    AS_RGBA16,
    AS_HALF,
    AS_FLOAT,
    AS_R11_G11_B10,
    AS_RGB9_E5,
    AS_BC1,
    AS_BC3,
    AS_BC6H,
    AS_BC7,
    AS_ETC2,
    AS_ASTC_6X5,
    TEXTURE_PIXELS_COUNT
} TexturePixels;

typedef struct {
    Container container;
    TexturePixels pixels;
    bool cube;
    int levels;              // 0 is written as 0, and means one; all but the first hold litter
    const char *orientation; // KTX's value, or NULL
} TextureOptions;

bool container_can_hold(Container container, TexturePixels pixels);
Buffer light_to_texture(const LightPicture *light, TextureOptions options);
Buffer picture_to_texture(const Picture *picture, TextureOptions options);

// For files that are made or altered by hand. Numbers are little-endian.

void put_bytes(Buffer *file, const void *data, size_t size);
void put_number(Buffer *file, uint64_t value, int size);
void set_number(Buffer *file, size_t offset, uint64_t value, int size);
void insert_bytes(Buffer *file, size_t offset, const void *data, size_t size);

// These two free `body`.
void insert_png_chunk(Buffer *file, const char *type, Buffer body);
void insert_webp_chunk(Buffer *file, const char *type, Buffer body);

#define AUTO_BUFFER __attribute__((cleanup(buffer_free)))
