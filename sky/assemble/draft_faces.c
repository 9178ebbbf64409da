// The draft of a sky in six files: which is which by their names, and whether their sizes agree.
#include "sky/assemble/draft.h"

#include <string.h>

#include "sky/names.h"

// Words that turn up by chance, as single letters do, count only in a set of this many faces.
enum { CONVINCING_SET = 5 };

// The orders that numbered files come in: OpenGL's, Minecraft's, those of Unity's inspector and of
// Luanti's API, and from left to right.
static const char *const numbered_orders[] = {"RLUDFB", "FRBLUD", "FBRLUD", "UDRLFB", "LFRBUD"};
enum { MINECRAFT_ORDER = 1 };

static bool is_believed(const FaceName *name, int file_count) {
    bool in_set =
        name->set_size >= CONVINCING_SET || (name->set_size == file_count && file_count > 2);
    return name->naming != NAMING_NONE && (name->plain || in_set);
}

// A field's name comes before its file's. What is not believed becomes NAMING_NONE.
static void read_names(const Draft *draft, FaceName *names) {
    int count = draft->source->file_count;
    g_autofree const char **texts = g_new(const char *, count);
    for (int file = 0; file < count; file++) {
        const char *text = draft_file_name(draft, file);
        texts[file] = text ? text : "";
    }
    face_names_read(texts, count, names);
    for (int file = 0; file < count; file++) {
        Face face;
        if (face_of_field(draft->source->files[file].field, &face)) {
            names[file].naming = NAMING_WORD;
            names[file].index = face;
        } else if (!is_believed(&names[file], count)) {
            names[file].naming = NAMING_NONE;
        }
    }
}

// "top" and "bottom" beside "side1" to "side4", or "000" to "270": in the order of their names, the
// sides are taken to turn right from front.
static void name_sides_in_order(const SkySource *source, FaceName *names) {
    int sides[FACE_COUNT], count = 0;
    for (int file = 0; file < FACE_COUNT; file++) {
        if (names[file].naming == NAMING_NONE)
            sides[count++] = file;
        else if (names[file].naming == NAMING_NUMBER ||
                 (names[file].index != FACE_UP && names[file].index != FACE_DOWN))
            return;
    }
    for (int i = 0; count == 4 && i < count; i++) {
        int before = 0;
        for (int other = 0; other < count; other++) {
            int order = strcmp(source->files[sides[other]].name, source->files[sides[i]].name);
            before += order < 0 || (order == 0 && other < i);
        }
        names[sides[i]].naming = NAMING_WORD;
        names[sides[i]].index = side_faces[before];
    }
}

// Makes the numbers count from 0, and proposes each order for them.
static void propose_numbered(Draft *draft, FaceName *names, const char *stem) {
    int count = draft->source->file_count, first = 1;
    for (int file = 0; file < count; file++)
        if (names[file].naming == NAMING_NUMBER && names[file].index == 0)
            first = 0;
    for (int file = 0; file < count; file++) {
        if (names[file].naming != NAMING_NUMBER)
            continue;
        names[file].index -= first;
        if (names[file].index >= FACE_COUNT)
            names[file].naming = NAMING_NONE;
    }
    bool minecraft = g_ascii_strncasecmp(stem, "panorama", strlen("panorama")) == 0;
    int preferred = minecraft ? MINECRAFT_ORDER : 0, orders = G_N_ELEMENTS(numbered_orders);
    draft->proposer = PROPOSED_BY_NUMBERS;
    draft->proposal_count = orders;
    for (int i = 0; i < orders; i++)
        draft->proposals[i] = fit_from_letters(numbered_orders[(preferred + i) % orders]);
}

// A tile is the face that its name says, or its number.
static void propose(Draft *draft, FaceName *names) {
    int count = draft->source->file_count, named = 0, numbered = 0;
    const char *number_stem = "";
    bool quake = false;
    for (int file = 0; file < count; file++) {
        Naming naming = names[file].naming;
        numbered += naming == NAMING_NUMBER;
        named += naming != NAMING_NUMBER && naming != NAMING_NONE;
        quake |= naming == NAMING_QUAKE;
        number_stem = naming == NAMING_NUMBER ? names[file].stem : number_stem;
    }
    for (int file = 0; file < count; file++)
        if ((names[file].naming == NAMING_NUMBER) != (numbered > named))
            names[file].naming = NAMING_NONE;
    if (numbered > named) {
        propose_numbered(draft, names, number_stem);
        return;
    }
    bool nameless = count == FACE_COUNT && named <= 1;
    draft->proposer = nameless ? PROPOSED_BY_NOTHING : PROPOSED_BY_NAMES;
    draft->proposal_count = 1;
    draft->proposals[0] = fit_from_letters(quake ? "LRUDFB" : "RLUDFB");
    if (quake) {
        draft->proposals[0].faces[FACE_UP].quarters = 1;
        draft->proposals[0].faces[FACE_DOWN].quarters = 3;
    }
}

static bool refuse_duplicate(const Draft *draft, int tile, int file, Error *error) {
    const char *face = face_name(draft_face_of_tile(draft, tile));
    const char *first = draft_file_name(draft, draft->tiles[tile].file);
    const char *second = draft_file_name(draft, file);
    if (first && second && strcmp(first, second) != 0)
        return fail(error, ERROR_DUPLICATE_FACE, face,
                    "%s is given twice, by %.200s and %.200s; send each face once", face, first,
                    second);
    return fail(error, ERROR_DUPLICATE_FACE, face, "%s is given twice; send each face once", face);
}

static bool assign_tiles(Draft *draft, const FaceName *names, Error *error) {
    bool nameless = draft->proposer == PROPOSED_BY_NOTHING;
    for (int tile = 0; tile < FACE_COUNT; tile++)
        draft->tiles[tile].file = nameless ? tile : -1;
    for (int file = 0; !nameless && file < draft->source->file_count; file++) {
        if (names[file].naming == NAMING_NONE)
            continue;
        int tile = names[file].index;
        if (draft->tiles[tile].file >= 0)
            return refuse_duplicate(draft, tile, file, error);
        draft->tiles[tile].file = file;
    }
    return true;
}

static bool check_all_present(Draft *draft, const FaceName *names, Error *error) {
    g_autoptr(GString) detail = g_string_new("");
    Face missing[FACE_COUNT];
    int count = 0;
    for (Face face = 0; face < FACE_COUNT; face++)
        if (draft->tiles[draft->proposals[0].faces[face].tile].file < 0)
            missing[count++] = face;
    if (count == 0)
        return true;
    bool repairable = count == 1 && missing[0] == FACE_DOWN;
    if (repairable && draft->source->options.repair) {
        draft->proposer = PROPOSED_BY_NAMES; // another order would leave another face missing
        draft->proposal_count = 1;
        return true;
    }
    for (int i = 0; i < count; i++)
        g_string_append_printf(detail, "%s%s",
                               i == 0           ? ""
                               : i == count - 1 ? " and "
                                                : ", ",
                               face_name(missing[i]));
    g_string_append(detail, count == 1 ? " is missing" : " are missing");
    for (int file = 0; file < draft->source->file_count; file++) {
        if (names[file].naming == NAMING_NONE && draft_file_name(draft, file)) {
            g_string_append_printf(detail, ", and the name %.200s says no face",
                                   draft_file_name(draft, file));
            break;
        }
    }
    return fail(error, ERROR_MISSING_FACE, face_name(missing[0]),
                "%s; send six faces, each with a field or file name such as %s%s", detail->str,
                face_name(missing[0]),
                repairable ? ", or add repair=true to have it filled in" : "");
}

// A sky keeps all of its files, so none may be left over.
static bool check_all_used(const Draft *draft, const FaceName *names, Error *error) {
    int count = draft->source->file_count;
    for (int file = 0; count > FACE_COUNT && file < count; file++) {
        const char *name = draft_file_name(draft, file);
        if (names[file].naming == NAMING_NONE)
            return fail(error, ERROR_DUPLICATE_FACE, name,
                        "%.200s is left over: a sky has six faces, and there are %d pictures",
                        name ? name : "a file", count);
    }
    return true;
}

static bool identify(Draft *draft, Error *error) {
    int count = draft->source->file_count;
    g_autofree FaceName *names = g_new0(FaceName, count);
    read_names(draft, names);
    if (count == FACE_COUNT && draft->source->options.arrange == ARRANGE_AUTO)
        name_sides_in_order(draft->source, names);
    propose(draft, names);
    bool ok = assign_tiles(draft, names, error) && check_all_present(draft, names, error) &&
              check_all_used(draft, names, error);
    face_names_clear(names, count);
    return ok;
}

static bool read_face(Draft *draft, int tile, Error *error) {
    if (!draft_read_header(draft, tile, error))
        return false;
    const AssembleOptions *options = &draft->source->options;
    const ImageInfo *info = &draft->infos[tile];
    int width = draft->tiles[tile].width = info->width;
    int height = draft->tiles[tile].height = info->height;
    draft->face_size = MAX(draft->face_size, MAX(width, height));
    if (info->cubemap)
        error_set(error, ERROR_FACE_NOT_SQUARE, NULL, "is a whole cubemap; send it by itself");
    else if (MAX(width, height) > options->max_face)
        error_set(error, ERROR_TOO_LARGE, NULL, "is %dx%d, but a face may be at most %dx%d", width,
                  height, options->max_face, options->max_face);
    else if (width != height && !options->repair)
        error_set(error, ERROR_FACE_NOT_SQUARE, NULL,
                  "is %dx%d, but faces must be square; add repair=true to have it fitted", width,
                  height);
    else
        return true;
    return draft_blame(draft, tile, error);
}

// Blames the first face that is not of the commonest size.
static bool check_one_size(const Draft *draft, Error *error) {
    static const char *const others[FACE_COUNT] = {[1] = "another face is",
                                                   [2] = "two other faces are",
                                                   [3] = "three other faces are",
                                                   [4] = "four other faces are",
                                                   [5] = "the other five faces are"};
    int usual = 0, most = 0;
    for (int a = 0; a < FACE_COUNT; a++) {
        int size = draft->tiles[a].width, count = 0;
        for (int b = 0; b < FACE_COUNT; b++)
            count += draft->tiles[b].width == size;
        if (count > most || (count == most && size > usual)) {
            usual = size;
            most = count;
        }
    }
    for (int tile = 0; tile < FACE_COUNT; tile++) {
        int size = draft->tiles[tile].width;
        if (size == usual)
            continue;
        error_set(error, ERROR_FACE_SIZE_MISMATCH, NULL,
                  "is %dx%d, but %s %dx%d; add repair=true to have all scaled to the largest", size,
                  size, others[most], usual, usual);
        return draft_blame(draft, tile, error);
    }
    return true;
}

bool draft_from_faces(Draft *draft, Error *error) {
    draft->layout = LAYOUT_FACES;
    draft->tile_count = FACE_COUNT;
    if (!identify(draft, error))
        return false;
    for (int tile = 0; tile < FACE_COUNT; tile++)
        if (draft->tiles[tile].file >= 0 && !read_face(draft, tile, error))
            return false;
    return draft->source->options.repair || check_one_size(draft, error);
}
