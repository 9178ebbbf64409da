#include "store/s3/recent.h"

#include <pthread.h>

#include "base/clock.h"

#define MAX_BYTES (4 * MIB)

static const double lifetime = 1; // seconds

typedef struct {
    StoredRecord record;
    double asked_at;
} Entry;

struct RecentRecords {
    pthread_mutex_t lock;
    GHashTable *entries;
    size_t bytes_added; // since the table was last emptied
    double written_at;
};

static void free_entry(void *entry) {
    buffer_free(&((Entry *)entry)->record.text);
    g_free(entry);
}

RecentRecords *recent_new(void) {
    RecentRecords *recent = g_new(RecentRecords, 1);
    *recent = (RecentRecords){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry),
    };
    return recent;
}

void recent_free(RecentRecords *recent) {
    g_hash_table_unref(recent->entries);
    g_free(recent);
}

static bool copy_record(const StoredRecord *from, StoredRecord *to) {
    *to = *from;
    to->text = (Buffer){0};
    return from->text.size == 0 ||
           buffer_append(&to->text, from->text.data, from->text.size, &(Error){0});
}

bool recent_find(RecentRecords *recent, const char *id, StoredRecord *record) {
    pthread_mutex_lock(&recent->lock);
    const Entry *entry = g_hash_table_lookup(recent->entries, id);
    bool found =
        entry && clock_now() - entry->asked_at < lifetime && copy_record(&entry->record, record);
    pthread_mutex_unlock(&recent->lock);
    return found;
}

// Entries live so briefly that emptying the table now and then costs no more than choosing would.
static void insert(RecentRecords *recent, const char *id, const Entry *entry) {
    size_t bytes = sizeof *entry + strlen(id) + entry->record.text.capacity;
    recent->bytes_added += bytes;
    if (recent->bytes_added > MAX_BYTES) {
        g_hash_table_remove_all(recent->entries);
        recent->bytes_added = bytes;
    }
    g_hash_table_insert(recent->entries, g_strdup(id), g_memdup2(entry, sizeof *entry));
}

void recent_add(RecentRecords *recent, const char *id, const StoredRecord *record,
                double asked_at) {
    pthread_mutex_lock(&recent->lock);
    const Entry *known = g_hash_table_lookup(recent->entries, id);
    bool is_latest = asked_at > recent->written_at && (!known || asked_at > known->asked_at);
    Entry entry = {.asked_at = asked_at};
    if (is_latest && copy_record(record, &entry.record))
        insert(recent, id, &entry);
    pthread_mutex_unlock(&recent->lock);
}

void recent_forget(RecentRecords *recent, const char *id) {
    pthread_mutex_lock(&recent->lock);
    g_hash_table_remove(recent->entries, id);
    recent->written_at = clock_now();
    pthread_mutex_unlock(&recent->lock);
}
