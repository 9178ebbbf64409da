// Packs are written as lists of files, and what is found in them as one line.
#include "sky/pack.h"
#include "tests/support/check.h"
#include "tests/support/decoding.h"
#include "tests/support/saved_skies.h"
#include "tests/support/zips.h"

// A file is "PATH" (text), "PATH:WxH" (a picture, in the format of its extension or else PNG),
// "PATH:N" (a square one; empty if N is 0), or any of these after "FIELD=". Files are parted by
// "|". Pictures are black, but "PATH:cross" is a sky and "PATH:photo" another picture of its shape.
// A path with {a,b} stands for one file with each.
#define AXES "{px,nx,py,ny,pz,nz}"
#define WORDS "{right,left,top,bottom,front,back}"
#define QUAKE "{ft,bk,lf,rt,up,dn}"
#define FIVE "{right,left,top,bottom,front}"

typedef struct {
    const char *files;
    // "NAME (FIRST FILE)" or "NAME: CODE", and " +MATERIAL"; or the failure's code.
    const char *skies;
} Case;

static const AssembleOptions options = {.max_face = 4096, .max_panorama = 8192};

static Picture picture_described(const char *size, int width, int height) {
    if (g_str_equal(size, "photo"))
        return sample_picture(128, 96);
    if (!g_str_equal(size, "cross"))
        return picture_new(width, height);
    g_auto(Faces) faces = faces_of_sky(smooth_sky, 32);
    return picture_of_cells(&faces, ".U../LFRB/.D..");
}

static Buffer file_content(const char *path, const char *size) {
    Buffer file = {0};
    if (!size) {
        const char *start = g_str_has_suffix(path, ".tif")   ? "II*"
                            : g_str_has_suffix(path, ".pdf") ? "%PDF-"
                                                             : "{ }";
        put_bytes(&file, start, strlen(start) + 1);
        return file;
    }
    char *rest;
    int width = (int)strtol(size, &rest, 10);
    int height = *rest ? (int)strtol(rest + 1, NULL, 10) : width;
    if (g_str_equal(size, "0"))
        return file;
    if (width > options.max_panorama)
        return png_claiming(width, height);
    g_auto(Picture) picture = picture_described(size, width, height);
    if (g_str_has_suffix(path, ".hdr")) {
        g_auto(LightPicture) light = light_of_picture(&picture);
        return light_to_radiance(&light, (RadianceOptions){0});
    }
    if (g_str_has_suffix(path, ".ktx2"))
        return picture_to_texture(&picture, (TextureOptions){IN_KTX2, AS_BC7, .cube = true});
    return g_str_has_suffix(path, ".jpg") ? picture_to_jpeg(&picture, 90)
                                          : picture_to_png(&picture);
}

static void pack_file_clear(void *pointer) {
    SkyFile *file = &((PackFile *)pointer)->file;
    g_free((char *)file->field);
    g_free((char *)file->name);
    free((void *)file->bytes.data);
}

static void add_files(GArray *pack, const char *description) {
    g_auto(GStrv) pieces = g_strsplit_set(description, "{}", 3);
    if (pieces[1]) {
        g_auto(GStrv) choices = g_strsplit(pieces[1], ",", -1);
        for (char **choice = choices; *choice; choice++) {
            g_autofree char *each = g_strconcat(pieces[0], *choice, pieces[2], NULL);
            add_files(pack, each);
        }
        return;
    }
    const char *equals = strchr(description, '=');
    g_auto(GStrv) parts = g_strsplit(equals ? equals + 1 : description, ":", 2);
    const char *path = parts[0] ? parts[0] : "";
    Buffer content = file_content(path, parts[0] ? parts[1] : NULL);
    PackFile file = {.file = {g_strndup(description, equals ? equals - description : 0),
                              g_strdup(path), buffer_bytes(&content)}};
    g_array_append_val(pack, file);
}

static GArray *pack_of(const char *description) {
    GArray *pack = g_array_new(false, false, sizeof(PackFile));
    g_array_set_clear_func(pack, pack_file_clear);
    g_auto(GStrv) descriptions = g_strsplit(description, "|", -1);
    for (char **each = descriptions; *each; each++)
        add_files(pack, g_strstrip(*each));
    return pack;
}

static const char *least_name(const PackFile *files, const PackSky *sky) {
    const char *least = files[sky->files[0]].file.name;
    for (int i = 1; i < sky->file_count; i++)
        if (strcmp(files[sky->files[i]].file.name, least) < 0)
            least = files[sky->files[i]].file.name;
    return least;
}

static char *summarise(const GArray *pack) {
    const PackFile *files = (const void *)pack->data;
    Error error;
    g_autoptr(GArray) skies = pack_sort(files, (int)pack->len, &options, &error);
    if (!skies)
        return g_strdup(error_name(error.code));
    GString *line = g_string_new("");
    for (guint i = 0; i < skies->len; i++) {
        const PackSky *sky = &g_array_index(skies, PackSky, i);
        g_string_append_printf(line, "%s%s", i ? ", " : "", sky->name);
        if (sky->usable)
            g_string_append_printf(line, " (%s)", least_name(files, sky));
        else
            g_string_append_printf(line, ": %s", error_name(sky->error.code));
        if (sky->material >= 0)
            g_string_append_printf(line, " +%s", files[sky->material].file.name);
    }
    return g_string_free(line, false);
}

static void shuffle(GArray *pack, GRand *random) {
    PackFile *files = (void *)pack->data;
    for (int i = 1; i < (int)pack->len; i++) {
        int other = g_rand_int_range(random, 0, i + 1);
        PackFile kept = files[i];
        files[i] = files[other];
        files[other] = kept;
    }
}

// Each must hold in any order of its files.
static void check_cases(const Case *cases, size_t count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const Case *each = cases; each < cases + count; each++) {
        g_autoptr(GArray) pack = pack_of(each->files);
        for (int round = 0; round < 4; round++, shuffle(pack, random)) {
            g_autofree char *found = summarise(pack);
            check(g_str_equal(found, each->skies), "%s\n  gives    %s\n  and not  %s", each->files,
                  found, each->skies);
        }
    }
}

#define CASES(name, ...)                                                                           \
    static void name(void **state G_GNUC_UNUSED) {                                                 \
        static const Case cases[] = {__VA_ARGS__};                                                 \
        check_cases(cases, G_N_ELEMENTS(cases));                                                   \
    }

// clang-format off
CASES(plain_parts_make_one_sky,
    {WORDS "=a.png:8", "sky (a.png)"},
    {WORDS "=._a.png:8", "sky (._a.png)"},
    {"file=" WORDS ".png:8", "sky (back.png)"},
    {FIVE "=x.png:8 | file=back.png:8", "sky (back.png)"},
    {WORDS "=x.png:8 | file=shot.png:64x32 | file=setup.png:64x20 | submit=", "sky (x.png)"},
    {"{a_right,b_left,c_top,d_bottom,e_front,f_back}.png:8", "sky (a_right.png)"},
    {FIVE ".jpg:8 | back.png:8", "sky (back.png)"},
    {"{a,b,c,d,e,f}/x.png:8", "sky (a/x.png)"},
    {"file=:64x32", "sky ()"})

CASES(faults_of_plain_parts_are_reported,
    {"", "missing_face"},
    {"submit=", "missing_face"},
    {"readme.txt", "unsupported_format"},
    {"sky.png:0", "sky: bad_image"},
    {"sky.png:30x17", "sky: unknown_layout"},
    {FIVE "=a.png:8", "sky: missing_face"},
    {FIVE ".png:8 | readme.txt | back.png.meta | shot.png:64x32", "sky: missing_face"},
    {FIVE "=a.png:8 | back=a.png", "sky: unsupported_format"},
    {FIVE "=a.png:8 | back=a.png:0", "sky: bad_image"},
    {FIVE "=a.png:8 | file=back.txt", "sky: unsupported_format"},
    {FIVE ".png:8 | back.txt", "sky: unsupported_format"},
    {FIVE ".png:8 | back.png:0", "sky: bad_image"},
    {FIVE ".png:8 | back.png:16", "sky: face_size_mismatch"},
    {FIVE ".png:8 | back.png:8x7", "sky: face_not_square"},
    {WORDS ".png:16x8", "sky: face_not_square"},
    {WORDS "=a.png:8 | px=b.png:8", "sky: duplicate_face"},
    {WORDS "=a.png:8 | file=right.png:8", "sky: duplicate_face"},
    {WORDS ".png:8 | right.png:8", "sky: duplicate_face"},
    {WORDS ".png:8 | posx.png:8", "sky: duplicate_face"},
    {"{0,1,2,3,4,5,6}.png:8", "sky: duplicate_face"},
    {WORDS ".png:60000", "sky: too_large"})

CASES(litter_is_passed_over,
    {"Lake/" AXES ".png:8 | __MACOSX/Lake/._" AXES ".png | Lake/._" AXES ".png | Lake/.DS_Store",
     "Lake (Lake/nx.png)"},
    {"Lake/" AXES ".png:8 | Lake/" AXES ".png.{meta,import} | Lake/{Thumbs.db,desktop.ini,LICENSE}",
     "Lake (Lake/nx.png)"},
    {"lake" QUAKE ".tga:8 | lake" QUAKE ".{vmt,vtf} | source/lake" QUAKE ".psd", "lake (lakebk.tga)"},
    {"./Lake\\" AXES ".png:8 | .git/x/" AXES ".png:8", "Lake (./Lake\\nx.png)"},
    {"Lake/" AXES ".png:8 | ui/arrow_{up,down}.png:8 | docs/how.png:50x37 | sun.png:8",
     "Lake (Lake/nx.png)"})

CASES(previews_are_passed_over,
    {AXES ".png:8 | shot.png:64x32 | view.png:64x48 | logo.png:8", "sky (nx.png)"},
    {"lake_" AXES ".png:8 | {lake,lake_cross,LakeInGame}.png:64x48", "lake (lake_nx.png)"},
    {"lake_" AXES ".png:64 | other.png:64x32", "lake (lake_nx.png)"},
    {"Lake/" AXES ".png:8 | {Preview,cover,Lake}.png:64x32 | Store.jpg:64x48", "Lake (Lake/nx.png)"},
    {"Lake/Faces/" AXES ".png:8 | {,Lake/}Lake.png:64x32", "Faces (Lake/Faces/nx.png)"},
    {"Lake/" AXES ".png:64 | store page.jpg:64x32", "Lake (Lake/nx.png)"},
    {"Lake/" AXES ".png:8 | Screenshots/{1,2,3,4,5,6}.png:8", "Lake (Lake/nx.png)"},
    {"lake.png:64x32 | LakePreview.png:64x32 | shot_{1,2,3,4,5,6}.png:64x36", "lake (lake.png)"},
    {"Preview pack/{lake,preview}.png:64x32", "Preview pack (Preview pack/lake.png)"},
    {AXES ".png:8 | {panorama,Skybox_4k}.png:64x32 | cubemap.png:cross", "sky (nx.png)"},
    {"Lake/" AXES ".png:8 | play.png:photo", "Lake (Lake/nx.png)"},
    {"lake.hdr:64x32 | play.png:photo", "lake (lake.hdr)"},
    {"lake.hdr:64x32 | {lake_irradiance,Demo/ReflectionProbe-0}.hdr:48x8", "lake (lake.hdr)"},
    {"title/sky/panorama_{0,1,2,3,4,5}.png:256 | title/sky/panorama_overlay.png:16x128 | "
     "title/edition.png:128x16", "sky (title/sky/panorama_0.png)"},
    {"preview.png:64x32 | manual.pdf", "preview (preview.png)"},
    {"preview.png:64x32", "preview (preview.png)"},
    {"{cloud_cover,thumbelina}.png:64x32", "cloud_cover (cloud_cover.png), thumbelina (thumbelina.png)"})

CASES(a_preview_never_stands_in_for_the_sky,
    {"lake.tif | preview.jpg:64x32", "unsupported_format"},
    {AXES ".tif | preview.jpg:64x32 | licence.pdf", "unsupported_format"},
    {"lake.png:90x30 | preview.jpg:64x32", "sky: unknown_layout"},
    {"{front,back}.png:8 | preview.jpg:64x32", "sky: missing_face"})

CASES(a_sky_is_not_taken_for_a_preview,
    {AXES ".png:8 | desert.png:64x32", "desert (desert.png), sky (nx.png)"},
    {"sky_" AXES ".png:8 | sky_night.png:64x32", "sky (sky_nx.png), sky_night (sky_night.png)"},
    {"lake_" AXES ".png:1024 | desert.jpg:2048x1024", "desert (desert.jpg), lake (lake_nx.png)"},
    {"day.png:cross | night.jpg:cross", "day (day.png), night (night.jpg)"},
    {"day/" AXES ".png:64 | night.jpg:cross", "day (day/nx.png), night (night.jpg)"})

CASES(the_best_copy_is_used,
    {"Day01_1K-HDR.hdr:64x32 | Day01_1K-TONEMAPPED.jpg:64x32", "Day01_1K-HDR (Day01_1K-HDR.hdr)"},
    {"Lake/HighRes/" AXES ".png:16 | Lake/LowRes/" AXES ".png:8", "Lake (Lake/HighRes/nx.png)"},
    {AXES ".{jpg,png}:8", "sky (nx.png)"},
    {AXES ".jpg:16 | " AXES ".png:8", "sky (nx.jpg)"},
    {WORDS ".jpg:8 | " FIVE ".png:16", "sky (back.jpg)"},
    {WORDS ".jpg:8 | " FIVE ".png:8 | back.png:0", "sky (back.jpg)"},
    {"Lake/JPG/" AXES ".jpg:8 | Lake/PNG/" AXES ".png:8", "Lake (Lake/PNG/nx.png)"},
    {"Lake/128/" AXES ".png:128 | Lake/256/" AXES ".png:256", "Lake (Lake/256/nx.png)"},
    {"lake_1k.hdr:32x16 | lake_2k.hdr:64x32 | lake.jpg:128x64", "lake_2k (lake_2k.hdr)"},
    {"lake_8k.png:64x32 | lake_16k.png:16384x8192", "lake_8k (lake_8k.png)"},
    {"Lake/" AXES ".png:8 | Lake/lake.hdr:32x16", "Lake (Lake/lake.hdr)"},
    {"lake_bc7.ktx2:8x48 | lake.png:8x48", "lake (lake.png)"},
    {"Lake/" AXES ".png:8 | Lake/cubemap.ktx2:8x48", "Lake (Lake/nx.png)"},
    {"{a,b,c,d,e,f}.{jpg,png}:8", "sky (a.png)"})

CASES(several_skies_are_told_apart,
    {"Pack/{Day,Night}/" AXES ".png:8", "Day (Pack/Day/nx.png), Night (Pack/Night/nx.png)"},
    {"{Day,Night}/Textures/" AXES ".png:8",
     "Day (Day/Textures/nx.png), Night (Night/Textures/nx.png)"},
    {"env/{castle,desert}" QUAKE ".tga:8", "castle (env/castlebk.tga), desert (env/desertbk.tga)"},
    {"sky{1,2}_" AXES ".png:8", "sky1 (sky1_nx.png), sky2 (sky2_nx.png)"},
    {"{a,b}/{x,y}.png:64x32", "a/x (a/x.png), a/y (a/y.png), b/x (b/x.png), b/y (b/y.png)"},
    {"{cross,pano}/sky.png:64x32", "cross (cross/sky.png), pano (pano/sky.png)"},
    {"city_{north,south}.hdr:16x8", "city_north (city_north.hdr), city_south (city_south.hdr)"},
    {"{1,2,3,4,5,6}.png:16x8", "1 (1.png), 2 (2.png), 3 (3.png), 4 (4.png), 5 (5.png), 6 (6.png)"},
    {"desert_" AXES ".png:8 | lake.png:64x32", "desert (desert_nx.png), lake (lake.png)"},
    {"desert/" AXES ".png:64 | lake.png:64x32", "desert (desert/nx.png), lake (lake.png)"},
    {"{Sky,sky}/" AXES ".png:8", "Sky (Sky/nx.png), sky (sky/nx.png)"},
    {"{a,b}/IMG_{71,72,73,74,75,76}.png:8", "a (a/IMG_71.png), b (b/IMG_71.png)"},
    {"file=blob:64x32 | file=blob:64x32", "blob (blob), blob-2 (blob)"})

CASES(a_broken_sky_spoils_no_other,
    {"good/" WORDS ".png:8 | bad/" FIVE ".png:8", "bad: missing_face, good (good/back.png)"},
    {"good_" WORDS ".png:8 | bad_" FIVE ".png:8", "bad: missing_face, good (good_back.png)"},
    {"good.png:64x32 | bad.png:0", "bad: bad_image, good (good.png)"},
    {"{a,b}/x.png:64x32 | c/x.png:50x37", "a (a/x.png), b (b/x.png), c: unknown_layout"})

CASES(a_sky_takes_the_nearest_material,
    {WORDS "=a.png:8 | file=material.json", "sky (a.png) +material.json"},
    {"Lake/x.png:64x32 | Setup/Material.JSON", "Lake (Lake/x.png) +Setup/Material.JSON"},
    {"{a,b}/x.png:64x32 | a/material.json", "a (a/x.png) +a/material.json, b (b/x.png)"},
    {"{a,b}/x.png:64x32 | {a/,}material.json",
     "a (a/x.png) +a/material.json, b (b/x.png) +material.json"})
// clang-format on

static void a_fault_spoils_only_the_sky_that_needs_the_file(void **state G_GNUC_UNUSED) {
    g_autoptr(GArray) pack = pack_of("a/px.png | a/readme.txt | b/material.json | c/readme.txt | "
                                     "a/{nx,py,ny,pz,nz}.png:8 | {b,c}/" AXES ".png:8");
    const Error fault = {.code = ERROR_UNSUPPORTED_FORMAT};
    for (int i = 0; i < 4; i++)
        g_array_index(pack, PackFile, i).fault = &fault;
    g_autofree char *found = summarise(pack);
    assert_string_equal(
        found, "a: unsupported_format, b: unsupported_format +b/material.json, c (c/nx.png)");
}

static void the_number_of_skies_is_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(GArray) pack = pack_of("");
    for (int i = 0; i <= MAX_PACK_SKIES; i++) {
        g_autofree char *file = g_strdup_printf("%d/sky.hdr:8x4", i);
        add_files(pack, file);
    }
    Error error;
    const PackFile *files = (const void *)pack->data;
    g_autoptr(GArray) skies = pack_sort(files, MAX_PACK_SKIES, &options, &error);
    assert_int_equal(skies->len, MAX_PACK_SKIES);
    check_refused(pack_sort(files, (int)pack->len, &options, &error), error, ERROR_TOO_LARGE,
                  "4001 skies");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_parts_make_one_sky),
        cmocka_unit_test(faults_of_plain_parts_are_reported),
        cmocka_unit_test(litter_is_passed_over),
        cmocka_unit_test(previews_are_passed_over),
        cmocka_unit_test(a_preview_never_stands_in_for_the_sky),
        cmocka_unit_test(a_sky_is_not_taken_for_a_preview),
        cmocka_unit_test(the_best_copy_is_used),
        cmocka_unit_test(several_skies_are_told_apart),
        cmocka_unit_test(a_broken_sky_spoils_no_other),
        cmocka_unit_test(a_sky_takes_the_nearest_material),
        cmocka_unit_test(a_fault_spoils_only_the_sky_that_needs_the_file),
        cmocka_unit_test(the_number_of_skies_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
