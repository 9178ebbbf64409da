#include "sky/names.h"

#include <glib.h>
#include <isa-l/crc64.h>
#include <pthread.h>
#include <string.h>

enum { MAX_NAME = 255, MAX_READINGS = 12, MAX_NUMBER = 6 };

#define SEPARATORS " _-.,()[]"

// Spellings end at a space. In one, `_` stands for a separator or none.
static const char *const side_words[FACE_COUNT] = {
    [FACE_RIGHT] = "right rt r east e right1",
    [FACE_LEFT] = "left lf lt l west w left2",
    [FACE_UP] = "up top tp u t zenith ceiling top3",
    [FACE_DOWN] = "down bottom dn dwn bot btm bt d nadir floor bottom4",
    [FACE_FRONT] = "front forward fwd fr ft f north n front5",
    [FACE_BACK] = "back backward rear behind bk b south s back6",
};

#define POSITIVE(a)                                                                                \
    "p" a " " a "p pos_" a " " a "_pos positive_" a " " a "_positive plus_" a " " a "_plus +" a    \
    " " a "+ " a
#define NEGATIVE(a)                                                                                \
    "n" a " " a "n neg_" a " " a "_neg negative_" a " " a "_negative minus_" a " " a "_minus -" a  \
    " " a "-"
static const char *const axis_words[FACE_COUNT] = {POSITIVE("x"), NEGATIVE("x"), POSITIVE("y"),
                                                   NEGATIVE("y"), POSITIVE("z"), NEGATIVE("z")};

typedef struct {
    const char *text; // up to a space
    Naming naming;
    Face face;
} Spelling;

// One way to take a name: the bytes from `start` to `end` say the face.
typedef struct {
    Naming naming;
    int index;
    int start, end;
    bool whole; // those bytes are a word of their own
    int rank;
} Reading;

typedef struct {
    char text[MAX_NAME + 1]; // without folder or extension
    char lower[MAX_NAME + 1];
    int length;
    Reading readings[MAX_READINGS];
    int reading_count;
} Name;

bool face_of_field(const char *field, Face *face) {
    static const char *const fields[FACE_COUNT][4] = {
        {"right", "px", "posx"},          {"left", "nx", "negx"},  {"up", "py", "posy", "top"},
        {"down", "ny", "negy", "bottom"}, {"front", "pz", "posz"}, {"back", "nz", "negz"}};
    for (Face each = 0; each < FACE_COUNT; each++) {
        for (int i = 0; i < 4 && fields[each][i]; i++) {
            if (g_ascii_strcasecmp(field, fields[each][i]) == 0) {
                *face = each;
                return true;
            }
        }
    }
    return false;
}

static bool is_separator(char c) {
    return c && strchr(SEPARATORS, c);
}

// Whether one word ends and another starts here: "sky_|up", "Sky|Up", "HDR|Up", "sky2|up".
static bool is_boundary(const Name *name, int at) {
    if (at == 0 || at == name->length)
        return true;
    char before = name->text[at - 1], after = name->text[at];
    if (!g_ascii_isalnum(before) || !g_ascii_isalnum(after) ||
        g_ascii_isdigit(before) != g_ascii_isdigit(after))
        return true;
    return g_ascii_isupper(after) &&
           (g_ascii_islower(before) || g_ascii_islower(name->text[at + 1]));
}

// Where the spelling ends if the name has it at `at`, or else 0.
static int match(const Name *name, int at, const char *spelling) {
    for (; *spelling && *spelling != ' '; spelling++) {
        if (*spelling == '_')
            at += is_separator(name->text[at]);
        else if (name->lower[at] == *spelling)
            at++;
        else
            return 0;
    }
    return at;
}

// How likely a reading is, where no other name helps.
static int rank(const Name *name, const Reading *reading) {
    int length = reading->end - reading->start;
    bool last = reading->end == name->length, first = reading->start == 0;
    int kind = 0;
    if (reading->naming == NAMING_NUMBER)
        kind = 1;
    else if (reading->whole && length > 1)
        kind = 4;
    else if (last)
        kind = 3;
    else if (reading->whole || (first && length > 3))
        kind = 2;
    return (kind * 3 + (last ? 2 : first)) * MAX_NAME + length;
}

// Keeps the likeliest readings.
static void add_reading(Name *name, Reading reading) {
    reading.rank = rank(name, &reading);
    if (name->reading_count < MAX_READINGS) {
        name->readings[name->reading_count++] = reading;
        return;
    }
    Reading *least = name->readings;
    for (int i = 1; i < MAX_READINGS; i++)
        if (name->readings[i].rank < least->rank)
            least = &name->readings[i];
    if (reading.rank > least->rank)
        *least = reading;
}

// For each byte, the spellings that start with it: trying all at each place of a name is slow.
static GArray *spellings_by_initial[256];

static void add_spellings(const char *words, Naming naming, Face face) {
    for (const char *text = words; text; text = strchr(text, ' ')) {
        text += *text == ' ';
        Spelling spelling = {text, g_str_has_prefix(text, "ft ") ? NAMING_QUAKE : naming, face};
        g_array_append_val(spellings_by_initial[(uint8_t)*text], spelling);
    }
}

static void index_spellings(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(spellings_by_initial); i++)
        spellings_by_initial[i] = g_array_new(false, false, sizeof(Spelling));
    for (Face face = 0; face < FACE_COUNT; face++) {
        add_spellings(side_words[face], NAMING_WORD, face);
        add_spellings(axis_words[face], NAMING_AXIS, face);
    }
}

static void find_words(Name *name, int at) {
    const GArray *spellings = spellings_by_initial[(uint8_t)name->lower[at]];
    for (guint i = 0; i < spellings->len; i++) {
        const Spelling *spelling = &g_array_index(spellings, Spelling, i);
        int end = match(name, at, spelling->text);
        if (!end)
            continue;
        bool starts = is_boundary(name, at), ends = is_boundary(name, end);
        if (end - at > 1 ? ends || at == 0 : starts && ends)
            add_reading(name, (Reading){spelling->naming, spelling->face, at, end,
                                        .whole = starts && ends});
    }
}

static void find_number(Name *name, int at) {
    if (!g_ascii_isdigit(name->text[at]) || (at > 0 && g_ascii_isdigit(name->text[at - 1])))
        return;
    char *end;
    guint64 number = g_ascii_strtoull(name->text + at, &end, 10);
    if (number <= MAX_NUMBER && !g_ascii_isalpha(*end))
        add_reading(name, (Reading){NAMING_NUMBER, (int)number, at, (int)(end - name->text),
                                    .whole = true});
}

static int skip_separators_back(const Name *name, int at) {
    while (at > 0 && is_separator(name->text[at - 1]))
        at--;
    return at;
}

// Sets made for Unity say each face two or three times, as in "Cam_2_Left+X". The axis is the one
// to trust, and the others are no part of the stem.
static void join_repeats(Name *name, Reading *axis) {
    int word_end = skip_separators_back(name, axis->start);
    for (int i = 0; i < name->reading_count; i++) {
        const Reading *word = &name->readings[i];
        bool agrees = word->index / 2 == axis->index / 2;
        if (word->naming != NAMING_WORD || !word->whole || word->end != word_end || !agrees)
            continue;
        axis->start = word->start;
        int camera = skip_separators_back(name, word->start) - (int)strlen("cam_0");
        if (camera >= 0 && match(name, camera, "cam_"))
            axis->start = camera;
    }
}

static void parse(const char *path, Name *name) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    *name = (Name){0};
    if (g_strlcpy(name->text, path, sizeof name->text) > MAX_NAME)
        name->text[0] = '\0';
    char *dot = strrchr(name->text, '.');
    if (dot && strlen(dot + 1) >= 3)
        *dot = '\0';
    name->length = (int)strlen(name->text);
    for (int at = 0; at < name->length; at++)
        name->lower[at] = g_ascii_tolower(name->text[at]);
    for (int at = 0; at < name->length; at++) {
        find_words(name, at);
        find_number(name, at);
    }
    for (int i = 0; i < name->reading_count; i++)
        if (name->readings[i].naming == NAMING_AXIS)
            join_repeats(name, &name->readings[i]);
}

static char *stem_of(const Name *name, const Reading *reading) {
    int before = skip_separators_back(name, reading->start);
    const char *after = name->text + reading->end;
    after += strspn(after, SEPARATORS);
    return g_strdup_printf("%.*s%s%s", before, name->text, before && *after ? "_" : "", after);
}

// What the readings of one set have in common. A hash, since a folder can have half a million.
static void *set_key(const Name *name, const Reading *reading) {
    g_autofree char *stem = stem_of(name, reading);
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    bool numbered = reading->naming == NAMING_NUMBER;
    return GSIZE_TO_POINTER(crc64_ecma_refl(numbered, (const uint8_t *)lower, strlen(lower)));
}

static FaceName best_reading(const Name *name, GHashTable *sets) {
    const Reading *best = NULL;
    int best_size = 0;
    for (int i = 0; i < name->reading_count; i++) {
        const Reading *reading = &name->readings[i];
        guint faces = GPOINTER_TO_UINT(g_hash_table_lookup(sets, set_key(name, reading)));
        int size = MIN(__builtin_popcount(faces), FACE_COUNT);
        if (!best || size > best_size ||
            (size == best_size && rank(name, reading) > rank(name, best))) {
            best = reading;
            best_size = size;
        }
    }
    if (!best)
        return (FaceName){.naming = NAMING_NONE};
    bool plain = best->naming != NAMING_NUMBER && best->whole && best->end - best->start > 1;
    return (FaceName){best->naming, best->index, stem_of(name, best), best_size, plain};
}

void face_names_read(const char *const *names, int count, FaceName *read) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_spellings);
    // From each set's key to a bit for each face that it has.
    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
    Name name;
    for (int i = 0; i < count; i++) {
        parse(names[i], &name);
        for (int r = 0; r < name.reading_count; r++) {
            void *key = set_key(&name, &name.readings[r]);
            guint faces = GPOINTER_TO_UINT(g_hash_table_lookup(sets, key));
            g_hash_table_insert(sets, key, GUINT_TO_POINTER(faces | 1u << name.readings[r].index));
        }
    }
    for (int i = 0; i < count; i++) {
        parse(names[i], &name);
        read[i] = best_reading(&name, sets);
    }
}

void face_names_clear(FaceName *read, int count) {
    for (int i = 0; i < count; i++)
        g_clear_pointer(&read[i].stem, g_free);
}
