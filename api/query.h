// The parameters of a URL.
#pragma once

#include "base/fields.h"

typedef struct {
    char *name, *value;
} Parameter;

// Of Parameter, in the order given.
typedef GArray Query;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, g_array_unref)

#define FOR_EACH_PARAMETER(parameter, query)                                                       \
    for (const Parameter *parameter = (const Parameter *)(query)->data; parameter->name;           \
         parameter++)

Query *query_new(void);
void query_add(Query *query, const char *name, const char *value);

// Adds the parameters of the text after a URL's '?', all but `_`. Refuses broken escapes and
// repeated names, but still adds the rest: a link's key may be among them.
bool query_parse(Query *query, const char *text, Error *error);

// The value, which may be empty, or NULL. Letter case is ignored, as it is in a property's name.
const char *query_find(const Query *query, const char *name);

// The value, or NULL if there is none or it is empty, which means the default.
const char *query_get(const Query *query, const char *name);

// Whether the name is in one of the tables, whose list ends with NULL. Beside the material's
// table, names may also start with PROPERTY_PREFIX.
bool query_knows(const Field *const *tables, const char *name);
#define PROPERTY_PREFIX "property."

// Refuses a name that the tables do not know.
bool query_check_names(const Query *query, const Field *const *tables, Error *error);

// Sets every member in the table, to the query's value or else the default.
bool query_read(const Query *query, const Field *table, void *target, Error *error);
