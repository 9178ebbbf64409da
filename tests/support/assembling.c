#include "tests/support/assembling.h"

void trial_clear(Trial *trial) {
    for (int i = 0; i < trial->file_count; i++) {
        g_free((char *)trial->files[i].name);
        g_free((uint8_t *)trial->files[i].bytes.data);
    }
    g_free(trial->cube.texels);
    *trial = (Trial){0};
}

void trial_add(Trial *trial, const char *field, const char *name, Buffer file) {
    assert_true(trial->file_count < MAX_TRIAL_FILES);
    trial->files[trial->file_count++] = (SkyFile){field, g_strdup(name), buffer_bytes(&file)};
}

void trial_add_faces(Trial *trial, const Faces *faces, const char *names) {
    g_auto(GStrv) words = names ? g_strsplit(names, " ", 0) : NULL;
    for (int face = 0; face < FACE_COUNT; face++) {
        if (words && strcmp(words[face], "-") == 0)
            continue;
        g_autofree char *name = words ? g_strconcat(words[face], ".png", NULL) : g_strdup("");
        trial_add(trial, words ? "file" : face_fields[face], name,
                  picture_to_png(&faces->of[face]));
    }
}

static bool assemble(const SkySource *source, Cube *cube, Arrangement *arrangement,
                     Findings *findings, Error *error) {
    SkyPlan plan;
    if (!sky_plan(source, &plan, error))
        return false;
    g_free(cube->texels);
    *cube = (Cube){plan.face_size, plan.hdr, g_malloc(cube_bytes(plan.face_size))};
    return sky_assemble(source, NULL, cube, arrangement, findings, error);
}

static void check_repeats(const Trial *trial) {
    g_autoptr(cJSON) json = arrangement_to_json(&trial->arrangement);
    Arrangement decided, followed;
    assert_true(arrangement_from_json(json, trial->file_count, &decided));
    SkySource source = {trial->files, trial->file_count, .decided = &decided};
    Cube again = {0};
    Findings findings;
    Error error;
    check_ok(assemble(&source, &again, &followed, &findings, &error), error);
    assert_int_equal(again.size, trial->cube.size);
    check(memcmp(again.texels, trial->cube.texels, cube_bytes(again.size)) == 0,
          "following the arrangement gave other texels");
    g_free(again.texels);
    g_autoptr(cJSON) followed_json = arrangement_to_json(&followed);
    assert_true(cJSON_Compare(json, followed_json, true));
}

bool trial_run(Trial *trial) {
    SkySource source = {trial->files, trial->file_count, .options = trial->options};
    if (!source.options.max_face)
        source.options.max_face = 8192;
    if (!source.options.max_panorama)
        source.options.max_panorama = 16384;
    if (!assemble(&source, &trial->cube, &trial->arrangement, &trial->findings, &trial->error))
        return false;
    check_repeats(trial);
    return true;
}

Picture trial_face(const Trial *trial, Face face) {
    Image image = cube_face(&trial->cube, face);
    Picture picture = picture_new(image.width, image.height);
    for (int i = 0; i < image.width * image.height; i++) {
        float light[4];
        texels_to_light(&image.texels[i], 1, image.hdr, light);
        texels_from_light(light, 1, false, (Texel *)picture.rgba + i);
    }
    return picture;
}

static char *join_corrections(const Trial *trial) {
    GString *text = g_string_new("");
    for (int i = 0; i < trial->findings.correction_count; i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "", trial->findings.corrections[i]);
    return g_string_free(text, false);
}

void check_assembles_to(Trial *trial, const Faces *expected, double least_psnr) {
    check_ok(trial_run(trial), trial->error);
    g_autofree char *corrections = join_corrections(trial);
    for (Face face = 0; face < FACE_COUNT; face++) {
        g_auto(Picture) picture = trial_face(trial, face);
        double psnr = picture_psnr(&picture, &expected->of[face]);
        check(psnr >= least_psnr, "%s: %s is at %.1f dB (%s)", trial->files[0].name,
              face_name(face), psnr, corrections);
    }
}

void check_corrections(const Trial *trial, const char *expected) {
    g_autofree char *corrections = join_corrections(trial);
    assert_string_equal(corrections, expected);
}

void check_trial_refused(Trial *trial, ErrorCode code, const char *field, const char *words) {
    check_refused(trial_run(trial), trial->error, code, words);
    assert_string_equal(trial->error.field, field);
}
