#include "image/readers/foreign.h"

#include <glib.h>

#include "image/readers/reader.h"

#define AT(offset, text) offset, sizeof(text) - 1, text

static const char ordinary[] = "PNG or JPEG", deep[] = "PNG, or OpenEXR if it is HDR",
                  texture[] = "DDS, KTX or PNG", archive[] = "a zip";

static const struct {
    size_t offset, size;
    const char *magic;
    ForeignFormat format;
} formats[] = {
    {AT(0, "GIF87a"), {"a GIF", "PNG", false}},
    {AT(0, "GIF89a"), {"a GIF", "PNG", false}},
    {AT(0, "II*\0"), {"a TIFF", deep, false}},
    {AT(0, "MM\0*"), {"a TIFF", deep, false}},
    {AT(0, "II+\0"), {"a TIFF", deep, false}},
    {AT(0, "8BPS"), {"a Photoshop document", deep, false}},
    {AT(0, "gimp xcf"), {"a GIMP document", deep, false}},
    {AT(4, "ftypavi"), {"an AVIF", ordinary, false}},
    {AT(4, "ftyphei"), {"a HEIC", ordinary, false}},
    {AT(4, "ftypmif1"), {"a HEIF", ordinary, false}},
    {AT(0, "\xFF\x0A"), {"a JPEG XL", deep, false}},
    {AT(4, "JXL \r\n"), {"a JPEG XL", deep, false}},
    {AT(4, "jP  \r\n"), {"a JPEG 2000", ordinary, false}},
    {AT(0, "II\xBC"), {"a JPEG XR", deep, false}},
    {AT(0, "qoif"), {"a QOI picture", "PNG", false}},
    {AT(0, "P6\n"), {"a PPM", "PNG", false}},
    {AT(0, "PF\n"), {"a PFM", "OpenEXR or Radiance", false}},
    {AT(0, "\x0A\x05\x01"), {"a PCX", "PNG", false}},
    {AT(0, "%PDF-"), {"a PDF", ordinary, true}},
    {AT(0, "VTF\0"), {"a Valve texture", "TGA or PNG", false}},
    {AT(0, "PVR\3"), {"a PowerVR texture", texture, false}},
    {AT(0, "sB\x13\0"), {"a Basis Universal texture", texture, false}},
    {AT(0, "\x13\xAB\xA1\x5C"), {"a bare ASTC texture", texture, false}},
    {AT(0, "Rar!\x1A"), {"a RAR archive", archive, false}},
    {AT(257, "ustar"), {"a tar archive", archive, false}},
    {AT(0, "7z\xBC\xAF"), {"a 7-Zip archive", archive, false}},
    {AT(0, "\x1F\x8B\x08"), {"a gzip archive or a Unity package", archive, false}},
};

const ForeignFormat *foreign_format(Bytes start) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        Bytes rest = start;
        if (take_bytes(&rest, formats[i].offset, NULL) &&
            bytes_start_with(rest, formats[i].magic, formats[i].size))
            return &formats[i].format;
    }
    return NULL;
}
