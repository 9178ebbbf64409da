#include "tests/support/stores.h"

#include <sys/mman.h>

#include "tests/support/check.h"

Store *open_store(const char *location) {
    Error error;
    Store *store = store_open(location, g_get_tmp_dir(), &error);
    check_ok(store, error);
    return store;
}

void check_store_refused(const char *location, const char *words) {
    Error error;
    check(!store_open(location, g_get_tmp_dir(), &error), "%s was opened", location);
    check_contains(error.detail, words);
}

static StoredRecord read_record(Store *store, const char *id, Freshness freshness) {
    StoredRecord record;
    Error error;
    if (!store_read_record(store, id, freshness, &record, &error))
        check_ok(error.code == ERROR_NOT_FOUND, error);
    return record;
}

Swap try_set_record(Store *store, const char *id, const char *text, Error *error) {
    StoredRecord old = read_record(store, id, READ_LATEST);
    buffer_free(&old.text);
    return store_swap_record(store, id, old.tag, bytes_of_text(text), error);
}

void set_record(Store *store, const char *id, const char *text) {
    Error error = {0};
    check_ok(try_set_record(store, id, text, &error) == SWAP_DONE, error);
}

char *record_text(Store *store, const char *id, Freshness freshness) {
    StoredRecord record = read_record(store, id, freshness);
    char *text = g_strndup(record.text.size ? (char *)record.text.data : "", record.text.size);
    buffer_free(&record.text);
    return text;
}

void check_record(Store *store, const char *id, const char *expected) {
    g_autofree char *recent = record_text(store, id, READ_RECENT);
    g_autofree char *latest = record_text(store, id, READ_LATEST);
    assert_string_equal(recent, expected);
    assert_string_equal(latest, expected);
}

bool try_put_batch(Store *store, const char *id, const char *batch, const char *text,
                   Error *error) {
    // As in an upload, the files are parts of a larger one.
    g_autofree char *spooled = g_strconcat("<", text, ">", NULL);
    AUTO_CLOSE int fd = memfd_create("upload", MFD_CLOEXEC);
    check_ok(file_write(fd, spooled, strlen(spooled), error), *error);
    Span files[] = {{fd, 1, strlen(text)}, {fd, 1, 0}};
    return store_put_batch(store, id, batch, files, G_N_ELEMENTS(files), error);
}

void put_batch(Store *store, const char *id, const char *batch, const char *text) {
    Error error;
    check_ok(try_put_batch(store, id, batch, text, &error), error);
}

static void check_file(Store *store, const char *id, const char *batch, int index,
                       const char *text) {
    Span file;
    Error error;
    if (!text) {
        check_refused(store_open_file(store, id, batch, index, &file, &error), error,
                      ERROR_NOT_FOUND, "has no file");
        return;
    }
    check_ok(store_open_file(store, id, batch, index, &file, &error), error);
    g_autofree char *content = g_malloc0(file.size + 1);
    check_ok(span_read(file, content, &error), error);
    file_close(&file.fd);
    assert_int_equal(file.size, strlen(text));
    check(g_str_equal(content, text), "file %d of %s holds \"%.40s\"", index, batch, content);
}

void check_batch(Store *store, const char *id, const char *batch, const char *text) {
    check_file(store, id, batch, 0, text);
    check_file(store, id, batch, 1, text ? "" : NULL);
    check_file(store, id, batch, 2, NULL);
}

void check_list(Store *store, const char *after, int limit, const char *expected) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    Error error;
    check_ok(store_list(store, after, limit, ids, &error), error);
    g_ptr_array_add(ids, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)ids->pdata);
    assert_string_equal(joined, expected);
}

static bool record_names_batch(void *store, const char *id, const char *batch) {
    g_autofree char *text = record_text(store, id, READ_LATEST);
    return g_str_equal(text, batch);
}

void sweep_store(Store *store, int max_age) {
    store_sweep(store, max_age, record_names_batch, store);
}
