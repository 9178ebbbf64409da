// Named settings, each declared once as a row of a table. The row drives the reading of queries,
// flags and JSON, the messages, the help, the ETag and the OpenAPI document.
#pragma once

#include "base/json.h"

typedef enum {
    FIELD_BOOL,    // bool
    FIELD_INTEGER, // int
    FIELD_NUMBER,  // double
    FIELD_NUMBERS, // double[], with commas between
    FIELD_COLOR,   // double[3] or [4], as numbers or in hexadecimal; alpha is 1 unless given
    FIELD_CHOICE,  // an enum, by its name
    FIELD_TEXT,    // char[]
    FIELD_OBJECT,  // cJSON *, owned by the struct
} FieldKind;

typedef struct {
    const char *name;
    size_t offset, size; // of the member that holds it: see MEMBER()
    FieldKind kind;
    const char *fallback; // the default, as a user would type it; NULL leaves zeros
    double min, max;
    bool exclusive;             // min and max themselves are out of range
    const char *const *choices; // ended by NULL; for an integer, the only values allowed
    const char *word;           // a word that stands for the number `word_value`
    double word_value;
    const char *components; // a letter for each number, so that JSON can give them as an object
    const char *help;
} Field;

#define MEMBER(type, member) .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)

// Tables end with a row that has no name, and have at most 64 others.
#define FOR_EACH_FIELD(field, table) for (const Field *field = (table); field->name; field++)

// Which rows of a table were given, a bit each.
typedef uint64_t FieldSet;

static inline FieldSet field_bit(const Field *table, const Field *field) {
    return (FieldSet)1 << (field - table);
}

// NULL if there is none.
const Field *fields_find(const Field *table, const char *name);

// The name most like `name` in any of the tables, whose list ends with NULL.
const char *fields_nearest(const Field *const *tables, const char *name);

void fields_set_defaults(const Field *table, void *target);
void fields_copy(const Field *table, FieldSet which, const void *from, void *to);

// Appends bytes that differ whenever the values do.
void fields_fingerprint(const Field *table, const void *target, GString *bytes);

// Sets the field's member of `target`, or fails as `bad_parameter`, saying what it takes.
bool field_parse(const Field *field, const char *text, void *target, Error *error);

// The same from JSON, where a number may be in quotes and null leaves the member alone.
bool field_parse_json(const Field *field, const cJSON *value, void *target, Error *error);

// A JSON scalar, or an array of them, as a user would type it, and anything else as JSON: for
// g_free().
char *field_text_of_json(const cJSON *value);

cJSON *field_to_json(const Field *field, const void *target);

// "a number from 0 to 10", for g_free().
char *field_describe(const Field *field);

// Reads up to `most` finite numbers with commas between. Gives how many, or 0 for anything else.
int numbers_parse(const char *text, double *numbers, int most);

// The fewest single-letter changes from one word to the other, letter case aside.
int spelling_distance(const char *a, const char *b);
