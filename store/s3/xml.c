#include "store/s3/xml.h"

#include <glib.h>

typedef struct {
    XmlVisitor *visit;
    void *context;
    GString *path, *text;
} Walk;

static void on_start(G_GNUC_UNUSED GMarkupParseContext *parser, const char *name,
                     G_GNUC_UNUSED const char **attributes, G_GNUC_UNUSED const char **values,
                     void *data, G_GNUC_UNUSED GError **error) {
    Walk *walk = data;
    g_string_append_printf(walk->path, "/%s", name);
    g_string_truncate(walk->text, 0);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *parser, const char *text, size_t size,
                    void *data, G_GNUC_UNUSED GError **error) {
    g_string_append_len(((Walk *)data)->text, text, size);
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *parser, const char *name, void *data,
                   G_GNUC_UNUSED GError **error) {
    Walk *walk = data;
    walk->visit(walk->context, walk->path->str, walk->text->str);
    g_string_truncate(walk->path, walk->path->len - strlen(name) - 1);
}

bool xml_visit(Bytes document, XmlVisitor *visit, void *context) {
    static const GMarkupParser events = {
        .start_element = on_start, .text = on_text, .end_element = on_end};
    g_autoptr(GString) path = g_string_new(""), text = g_string_new("");
    Walk walk = {visit, context, path, text};
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&events, G_MARKUP_TREAT_CDATA_AS_TEXT, &walk, NULL);
    return document.size > 0 &&
           g_markup_parse_context_parse(parser, (const char *)document.data, document.size, NULL) &&
           g_markup_parse_context_end_parse(parser, NULL);
}
