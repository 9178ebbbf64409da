// GET /openapi.json: the shapes of replies from openapi.json beside this file, and the rest from
// the tables that the parser itself reads.
#include "api/call.h"

#include <string.h>

#include "base/assets.h"
#include "sky/material_fields.h"

static cJSON *member(cJSON *object, const char *key) {
    cJSON *found = cJSON_GetObjectItemCaseSensitive(object, key);
    return found ? found : cJSON_AddObjectToObject(object, key);
}

static cJSON *reference(const char *section, const char *name) {
    cJSON *json = cJSON_CreateObject();
    g_autofree char *path = g_strdup_printf("#/components/%s/%s", section, name);
    json_add_text(json, "$ref", path);
    return json;
}

static void add_range(cJSON *schema, const Field *field) {
    cJSON_AddNumberToObject(schema, field->exclusive ? "exclusiveMinimum" : "minimum", field->min);
    cJSON_AddNumberToObject(schema, field->exclusive ? "exclusiveMaximum" : "maximum", field->max);
}

static void add_numbers(cJSON *schema, const Field *field) {
    int count = (int)(field->size / sizeof(double));
    cJSON *items = member(schema, "items");
    json_add_text(items, "type", "number");
    add_range(items, field);
    cJSON_AddNumberToObject(schema, "minItems", field->kind == FIELD_COLOR ? 3 : count);
    cJSON_AddNumberToObject(schema, "maxItems", field->kind == FIELD_COLOR ? 4 : count);
}

static void add_choices(cJSON *schema, const Field *field) {
    cJSON *list = cJSON_AddArrayToObject(schema, "enum");
    for (const char *const *choice = field->choices; *choice; choice++)
        cJSON_AddItemToArray(list, field->kind == FIELD_INTEGER ? cJSON_Parse(*choice)
                                                                : json_create_text(*choice));
}

static void add_default(cJSON *schema, const Field *field) {
    Field alone = *field;
    alone.offset = 0;
    g_autofree void *value = g_malloc0(field->size);
    if (field_parse(&alone, field->fallback, value, &(Error){0}))
        cJSON_AddItemToObject(schema, "default", field_to_json(&alone, value));
}

static cJSON *field_schema(const Field *field) {
    static const char *const types[] = {
        [FIELD_BOOL] = "boolean",  [FIELD_INTEGER] = "integer", [FIELD_NUMBER] = "number",
        [FIELD_NUMBERS] = "array", [FIELD_COLOR] = "array",     [FIELD_CHOICE] = "string",
        [FIELD_TEXT] = "string",   [FIELD_OBJECT] = "object"};
    cJSON *schema = cJSON_CreateObject();
    if (field->word || field->kind == FIELD_COLOR)
        cJSON_AddItemToObject(
            schema, "type",
            cJSON_CreateStringArray((const char *[]){types[field->kind], "string"}, 2));
    else
        json_add_text(schema, "type", types[field->kind]);
    if (field->choices)
        add_choices(schema, field);
    else if (field->kind == FIELD_INTEGER || field->kind == FIELD_NUMBER)
        add_range(schema, field);
    else if (field->kind == FIELD_NUMBERS || field->kind == FIELD_COLOR)
        add_numbers(schema, field);
    if (field->fallback)
        add_default(schema, field);
    g_autofree char *takes = field_describe(field);
    g_autofree char *description = g_strdup_printf("%s It is %s.", field->help, takes);
    json_add_text(schema, "description", description);
    return schema;
}

static cJSON *add_parameter(cJSON *list, const char *name, const char *place) {
    cJSON *parameter = cJSON_CreateObject();
    json_add_text(parameter, "name", name);
    json_add_text(parameter, "in", place);
    cJSON_AddItemToArray(list, parameter);
    return parameter;
}

static void add_path_parameter(cJSON *list, const Route *route, const char *name) {
    g_autofree char *placeholder = g_strdup_printf("{%s}", name);
    if (!strstr(route->path, placeholder))
        return;
    cJSON *parameter = add_parameter(list, name, "path");
    cJSON_AddTrueToObject(parameter, "required");
    json_add_text(member(parameter, "schema"), "type", "string");
}

static void add_parameters(cJSON *operation, const Route *route) {
    cJSON *list = cJSON_AddArrayToObject(operation, "parameters");
    add_path_parameter(list, route, "id");
    add_path_parameter(list, route, "name");
    for (const Field *const *table = route->parameters; *table; table++) {
        FOR_EACH_FIELD (field, *table) {
            cJSON *parameter = add_parameter(list, field->name, "query"),
                  *schema = field_schema(field);
            if (*table == material_fields) // in a query, the default is the sky's own
                cJSON_DeleteItemFromObject(schema, "default");
            cJSON_AddFalseToObject(parameter, "explode");
            cJSON_AddItemToObject(parameter, "schema", schema);
        }
    }
}

static void add_success(cJSON *responses, const Route *route, int status, const char *meaning) {
    g_autofree char *key = g_strdup_printf("%d", status);
    cJSON *response = member(responses, key);
    json_add_text(response, "description", meaning);
    if (!route->returns)
        return;
    cJSON *content = member(response, "content");
    if (!strchr(route->returns, '/')) {
        cJSON_AddItemToObject(member(content, "application/json"), "schema",
                              reference("schemas", route->returns));
        return;
    }
    g_auto(GStrv) media_types = g_strsplit(route->returns, " ", -1);
    for (char **media_type = media_types; *media_type; media_type++)
        member(content, *media_type);
}

static void add_operation(cJSON *paths, const Route *route) {
    static const char *const bodies[] = {
        [BODY_UPLOAD] = "Upload", [BODY_MATERIAL] = "Material", [BODY_LINK_TERMS] = "LinkTerms"};
    static const char *const security[] = {[ACCESS_TOKEN] = "[{\"token\": []}]",
                                           [ACCESS_KEY] = "[{\"token\": []}, {\"key\": []}]",
                                           [ACCESS_PUBLIC] = "[]"};
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    cJSON *operation = member(member(paths, route->path), method);
    json_add_text(operation, "operationId", route->operation);
    json_add_text(operation, "summary", route->summary);
    cJSON_AddItemToObject(operation, "security", cJSON_Parse(security[route->access]));
    add_parameters(operation, route);
    if (route->body != BODY_NONE)
        cJSON_AddItemToObject(operation, "requestBody",
                              reference("requestBodies", bodies[route->body]));
    cJSON *responses = member(operation, "responses");
    add_success(responses, route, route->status, "Done.");
    if (route->body == BODY_UPLOAD && strstr(route->path, "{id}"))
        add_success(responses, route, 200, "Done, replacing another.");
    cJSON_AddItemToObject(responses, "default", reference("responses", "Problem"));
}

static void add_properties(cJSON *schema, const Field *table) {
    FOR_EACH_FIELD (field, table) {
        cJSON_AddItemToObject(member(schema, "properties"), field->name, field_schema(field));
    }
}

bool handle_openapi(Call *call, Error *error) {
    cJSON *document = json_parse(bytes_of_text(asset_find("api/openapi.json")->text), error);
    if (!document)
        return false;
    json_add_text(member(document, "info"), "version", SKYBOXD_VERSION);
    cJSON *schemas = member(member(document, "components"), "schemas");
    add_properties(member(schemas, "Material"), material_fields);
    add_properties(member(schemas, "LinkTerms"), link_fields);
    cJSON *code = member(member(member(schemas, "Problem"), "properties"), "code");
    cJSON *codes = cJSON_AddArrayToObject(code, "enum");
    for (ErrorCode each = 0; each < ERROR_CODE_COUNT; each++)
        cJSON_AddItemToArray(codes, json_create_text(error_name(each)));
    for (const Route *route = routes; route->method; route++)
        add_operation(member(document, "paths"), route);
    reply_json(&call->reply, 200, document);
    return true;
}
