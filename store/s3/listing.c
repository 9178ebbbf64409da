#include "store/s3/listing.h"

#include "store/s3/xml.h"

#define RESULT "/ListBucketResult"
#define OBJECT RESULT "/Contents"

enum { MAX_PAGE = 1000 };

typedef struct {
    char *key, *tag;
    bool empty;
    gint64 modified; // in Unix seconds; 0 if it is not known
} Entry;

typedef struct {
    const S3Listing *listing;
    const char *prefix;
    bool wanted; // whether the visitor wants more
    time_t date;
    Entry entry; // the one being read
    bool is_listing, truncated;
    char *next_token;
} Page;

static void replace_text(char **text, const char *value) {
    g_free(*text);
    *text = g_strdup(value);
}

static gint64 parse_time(const char *text) {
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    return time ? g_date_time_to_unix(time) : 0;
}

static void clear_entry(Entry *entry) {
    g_free(entry->key);
    g_free(entry->tag);
    *entry = (Entry){0};
}

static void finish_entry(Page *page) {
    const Entry *entry = &page->entry;
    if (page->wanted && entry->key && g_str_has_prefix(entry->key, page->prefix)) {
        S3Object object = {
            .name = entry->key + strlen(page->prefix),
            .tag = entry->tag,
            .empty = entry->empty,
            .age = entry->modified > 0 && page->date > 0 ? page->date - entry->modified : -1,
        };
        page->wanted = page->listing->visit(page->listing->context, &object);
    }
    clear_entry(&page->entry);
}

static void visit_element(void *data, const char *path, const char *text) {
    Page *page = data;
    if (g_str_equal(path, OBJECT "/Key"))
        replace_text(&page->entry.key, text);
    else if (g_str_equal(path, OBJECT "/ETag"))
        replace_text(&page->entry.tag, text);
    else if (g_str_equal(path, OBJECT "/Size"))
        page->entry.empty = g_str_equal(text, "0");
    else if (g_str_equal(path, OBJECT "/LastModified"))
        page->entry.modified = parse_time(text);
    else if (g_str_equal(path, OBJECT))
        finish_entry(page);
    else if (g_str_equal(path, RESULT "/IsTruncated"))
        page->truncated = g_str_equal(text, "true");
    else if (g_str_equal(path, RESULT "/NextContinuationToken"))
        replace_text(&page->next_token, text);
    else if (g_str_equal(path, RESULT))
        page->is_listing = true;
}

static void add_parameter(GString *query, const char *name, const char *value) {
    g_string_append_printf(query, "%s%s=", query->len ? "&" : "", name);
    g_string_append_uri_escaped(query, value, NULL, false);
}

// `token` is NULL for the first page.
static char *page_query(const Page *page, const char *token) {
    const S3Listing *listing = page->listing;
    GString *query = g_string_new("");
    if (token)
        add_parameter(query, "continuation-token", token);
    add_parameter(query, "list-type", "2");
    bool is_short = !token && listing->likely_count > 0 && listing->likely_count < MAX_PAGE;
    g_string_append_printf(query, "&max-keys=%d", is_short ? listing->likely_count : MAX_PAGE);
    add_parameter(query, "prefix", page->prefix);
    if (!token && listing->after && *listing->after) {
        g_autofree char *key = g_strconcat(page->prefix, listing->after, NULL);
        add_parameter(query, "start-after", key);
    }
    return g_string_free(query, false);
}

static bool read_page(S3Client *client, Page *page, Error *error) {
    g_autofree char *token = g_steal_pointer(&page->next_token);
    g_autofree char *query = page_query(page, token);
    g_auto(S3Reply) reply = {0};
    if (!s3_call(client, &(S3Request){.method = "GET", .query = query}, &reply, error))
        return false;
    page->date = reply.date;
    page->is_listing = page->truncated = false;
    bool sound = xml_visit(buffer_bytes(&reply.body), visit_element, page) && page->is_listing;
    bool stuck = page->truncated && (!page->next_token || g_strcmp0(page->next_token, token) == 0);
    return (sound && !stuck) ||
           fail(error, ERROR_STORAGE_UNAVAILABLE, NULL, "%s gave a listing that is not S3's",
                client->settings.bucket_url);
}

bool s3_list(S3Client *client, const S3Listing *listing, Error *error) {
    g_autofree char *prefix = g_strconcat(client->settings.prefix, listing->folder, NULL);
    Page page = {.listing = listing, .prefix = prefix, .wanted = true};
    bool listed;
    do
        listed = read_page(client, &page, error);
    while (listed && page.truncated && page.wanted);
    clear_entry(&page.entry);
    g_free(page.next_token);
    return listed;
}
