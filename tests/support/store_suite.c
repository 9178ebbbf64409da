#include "tests/support/store_suite.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/digest.h"
#include "tests/support/check.h"
#include "tests/support/stores.h"

enum { HOUR = 3600, RACERS = 4, ROUNDS = 6, LINE = 16 };

static const char *parent_location;
static char *location;

static int open_new_store(void **state) {
    location = g_strdup_printf("%s/%.16s/a+b & é", parent_location, digest_random().hex);
    *state = open_store(location);
    return 0;
}

static int close_store(void **state) {
    store_close(*state);
    g_free(location);
    return 0;
}

static Swap swap(Store *store, const char *id, const char *expected, const char *text) {
    return store_swap_record(store, id, expected, bytes_of_text(text), &(Error){0});
}

static StoredRecord read_tag(Store *store, const char *id) {
    StoredRecord record;
    Error error;
    check_ok(store_read_record(store, id, READ_LATEST, &record, &error), error);
    buffer_free(&record.text);
    return record;
}

static void a_record_is_created_replaced_and_deleted(void **state) {
    StoredRecord record;
    Error error;
    check_refused(store_read_record(*state, "lake", READ_RECENT, &record, &error), error,
                  ERROR_NOT_FOUND, "no sky \"lake\"");
    const char *texts[] = {"first", "second", "", "again", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        set_record(*state, "lake", texts[i]);
        check_record(*state, "lake", texts[i]);
        check_list(*state, "", 10, *texts[i] ? "lake" : "");
    }
    assert_int_equal(swap(*state, "lake", "", ""), SWAP_DONE);
}

static void a_swap_from_a_stale_record_changes_nothing(void **state) {
    set_record(*state, "lake", "first");
    StoredRecord stale = read_tag(*state, "lake");
    set_record(*state, "lake", "second");
    assert_int_equal(swap(*state, "lake", stale.tag, "third"), SWAP_CONFLICT);
    assert_int_equal(swap(*state, "lake", stale.tag, ""), SWAP_CONFLICT);
    assert_int_equal(swap(*state, "lake", "", "third"), SWAP_CONFLICT);
    assert_int_equal(swap(*state, "lake", "", ""), SWAP_CONFLICT);
    check_record(*state, "lake", "second");
}

static void a_deleted_record_is_not_brought_back(void **state) {
    set_record(*state, "lake", "first");
    StoredRecord stale = read_tag(*state, "lake");
    set_record(*state, "lake", "");
    assert_int_equal(swap(*state, "lake", stale.tag, "second"), SWAP_CONFLICT);
    assert_int_equal(swap(*state, "lake", stale.tag, ""), SWAP_CONFLICT);
    check_record(*state, "lake", "");
}

static void ids_are_listed_bytewise_in_pages(void **state) {
    const char *ids[] = {"a.b", "sky", "_", "a", "Sky", "a-b", "0", "a.", "-", "gone", "format"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        set_record(*state, ids[i], ids[i]);
    set_record(*state, "gone", "");
    check_record(*state, "Sky", "Sky");
    check_record(*state, "sky", "sky");
    check_list(*state, "", 5000, "- 0 Sky _ a a-b a. a.b format sky");
    check_list(*state, "", 3, "- 0 Sky");
    check_list(*state, "Sky", 4, "_ a a-b a.");
    check_list(*state, "a.", 1, "a.b");
    check_list(*state, "format", 1, "sky");
    check_list(*state, "b &=+%é", 10, "format sky");
    check_list(*state, "sky", 10, "");
    check_list(*state, "", 0, "");
}

static void malformed_names_reach_nothing(void **state) {
    g_autofree char *longest = g_strnfill(128, 'x'), *too_long = g_strnfill(129, 'x');
    set_record(*state, longest, "kept");
    put_batch(*state, longest, digest_random().hex, "kept");
    const char *ids[] = {"", ".", "..", "../format", "a/b", "a b", "a?b", ".hidden", too_long};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        check_record(*state, ids[i], "");
        assert_int_equal(swap(*state, ids[i], "", "text"), SWAP_REFUSED);
        assert_false(try_put_batch(*state, ids[i], "0a", "text", &(Error){0}));
    }
    assert_false(try_put_batch(*state, "lake", "../0a", "text", &(Error){0}));
    check_list(*state, "", 10, longest);
}

static void batches_are_kept_apart_and_come_back_whole(void **state) {
    g_autoptr(GString) large = g_string_new("");
    for (int i = 0; large->len < 3 * MIB; i++)
        g_string_append_printf(large, "%d ", i);
    put_batch(*state, "lake", "0a", large->str);
    put_batch(*state, "lake", "0ab", "longer name");
    put_batch(*state, "lake.0a", "0a", "longer id");
    check_batch(*state, "lake", "0a", large->str);
    store_remove_batch(*state, "lake", "0a");
    store_remove_batch(*state, "lake", "0a");
    check_batch(*state, "lake", "0a", NULL);
    check_batch(*state, "lake", "0ab", "longer name");
    check_batch(*state, "lake.0a", "0a", "longer id");
}

static void a_batch_that_fails_leaves_nothing(void **state) {
    Error error;
    AUTO_CLOSE int fd = file_open_scratch(g_get_tmp_dir(), &error);
    check_ok(file_write(fd, "short", 5, &error), error);
    Span files[] = {{fd, 0, 5}, {fd, 0, 50}};
    check_refused(store_put_batch(*state, "lake", "0a", files, 2, &error), error, ERROR_INTERNAL,
                  "early");
    check_batch(*state, "lake", "0a", NULL);
}

static void skies_outlast_the_daemon(void **state) {
    put_batch(*state, "lake", "0a", "pixels");
    set_record(*state, "lake", "0a");
    StoredRecord before = read_tag(*state, "lake");
    store_close(*state);
    *state = open_store(location);
    check_record(*state, "lake", "0a");
    check_batch(*state, "lake", "0a", "pixels");
    check_list(*state, "", 10, "lake");
    assert_int_equal(swap(*state, "lake", before.tag, "0b"), SWAP_DONE);
}

static void the_sweep_takes_only_old_batches_that_no_record_names(void **state) {
    put_batch(*state, "la.ke", "0a", "replaced");
    put_batch(*state, "la.ke", "0b", "current");
    put_batch(*state, "pond", "0c", "never committed");
    set_record(*state, "la.ke", "0b");
    sweep_store(*state, HOUR);
    check_batch(*state, "la.ke", "0a", "replaced");
    check_batch(*state, "pond", "0c", "never committed");
    sweep_store(*state, 0);
    check_batch(*state, "la.ke", "0a", NULL);
    check_batch(*state, "pond", "0c", NULL);
    check_batch(*state, "la.ke", "0b", "current");
}

static bool interrupt_once(void *store, G_GNUC_UNUSED const char *id,
                           G_GNUC_UNUSED const char *batch) {
    function_called();
    store_interrupt(store);
    return true;
}

static void an_interrupt_ends_sweeps_and_nothing_else(void **state) {
    put_batch(*state, "lake", "0a", "one");
    put_batch(*state, "pond", "0b", "two");
    expect_function_calls(interrupt_once, 1);
    store_sweep(*state, 0, interrupt_once, *state);
    sweep_store(*state, 0);
    check_batch(*state, "lake", "0a", "one");
    set_record(*state, "lake", "0a");
}

static atomic_size_t bytes_deleted;

// Lengthens the record by a line of its own, and every third time deletes it instead. Gives NULL,
// or what went wrong.
static void *append_and_delete(void *store) {
    for (int done = 0; done < ROUNDS;) {
        StoredRecord record;
        Error error;
        if (!store_read_record(store, "log", READ_LATEST, &record, &error) &&
            error.code != ERROR_NOT_FOUND)
            return g_strdup(error.detail);
        size_t old_size = record.text.size;
        bool deleting = done % 3 == 2;
        check_ok(buffer_append(&record.text, digest_random().hex, LINE, &error), error);
        Swap result = store_swap_record(store, "log", record.tag,
                                        deleting ? (Bytes){0} : buffer_bytes(&record.text), &error);
        buffer_free(&record.text);
        if (result == SWAP_CONFLICT)
            continue;
        if (result != SWAP_DONE)
            return g_strdup(error.detail);
        bytes_deleted += deleting ? old_size : 0;
        done++;
    }
    return NULL;
}

static void racing_writers_lose_nothing(void **state) {
    bytes_deleted = 0;
    pthread_t racers[RACERS];
    void *failures[RACERS];
    for (int i = 0; i < RACERS; i++)
        pthread_create(&racers[i], NULL, append_and_delete, *state);
    for (int i = 0; i < RACERS; i++)
        pthread_join(racers[i], &failures[i]);
    for (int i = 0; i < RACERS; i++)
        check(!failures[i], "%s", (char *)failures[i]);
    g_autofree char *rest = record_text(*state, "log", READ_RECENT);
    assert_int_equal(bytes_deleted + strlen(rest), RACERS * (ROUNDS - ROUNDS / 3) * LINE);
}

int run_store_suite(const char *name, const char *parent) {
#define STORE_TEST(test) cmocka_unit_test_setup_teardown(test, open_new_store, close_store)
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_record_is_created_replaced_and_deleted),
        STORE_TEST(a_swap_from_a_stale_record_changes_nothing),
        STORE_TEST(a_deleted_record_is_not_brought_back),
        STORE_TEST(ids_are_listed_bytewise_in_pages),
        STORE_TEST(malformed_names_reach_nothing),
        STORE_TEST(batches_are_kept_apart_and_come_back_whole),
        STORE_TEST(a_batch_that_fails_leaves_nothing),
        STORE_TEST(skies_outlast_the_daemon),
        STORE_TEST(the_sweep_takes_only_old_batches_that_no_record_names),
        STORE_TEST(an_interrupt_ends_sweeps_and_nothing_else),
        STORE_TEST(racing_writers_lose_nothing),
    };
    parent_location = parent;
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}
