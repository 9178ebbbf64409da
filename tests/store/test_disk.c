#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/folders.h"
#include "tests/support/store_suite.h"
#include "tests/support/stores.h"

#define OLD_SKY                                                                                    \
    "files files/lake.0a files/lake.0a/0 files/lake.0a/1 format lock records records/lake"
#define NEW_SKY                                                                                    \
    "files files/lake.0b files/lake.0b/0 files/lake.0b/1 format lock records records/lake"

enum { HOUR = 3600, SYNCS_IN_A_COMMIT = 6 };

// Every step of a commit ends in a sync, so that is where faults are put in.
static struct {
    int countdown; // to the sync that goes wrong
    bool kills;    // or else the disk is full
    GString *synced;
} fault;

int fsync(int fd) {
    if (fault.synced) {
        g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
        g_autofree char *path = g_file_read_link(link, NULL);
        g_string_append(fault.synced, strrchr(path, '/'));
    }
    if (fault.countdown == 0 || --fault.countdown > 0)
        return syscall(SYS_fsync, fd);
    if (fault.kills)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

static int make_folder(void **state) {
    *state = folder_make();
    return 0;
}

static int remove_folder(void **state) {
    fault.countdown = 0;
    folder_remove(*state);
    return 0;
}

static void check_contents(const char *folder, const char *expected) {
    g_autofree char *contents = folder_contents(folder);
    assert_string_equal(contents, expected);
}

static Store *open_with_old_sky(const char *folder) {
    Store *store = open_store(folder);
    put_batch(store, "lake", "0a", "old");
    set_record(store, "lake", "0a");
    return store;
}

static Swap replace_sky(Store *store, Error *error) {
    if (!try_put_batch(store, "lake", "0b", "new", error))
        return SWAP_REFUSED;
    Swap swap = try_set_record(store, "lake", "0b", error);
    if (swap != SWAP_UNKNOWN)
        store_remove_batch(store, "lake", swap == SWAP_DONE ? "0a" : "0b");
    return swap;
}

static void a_commit_syncs_all_that_a_record_names_before_the_record(void **state) {
    Store *store = open_with_old_sky(*state);
    fault.synced = g_string_new("");
    assert_int_equal(replace_sky(store, &(Error){0}), SWAP_DONE);
    g_autoptr(GString) synced = g_steal_pointer(&fault.synced);
    assert_string_equal(synced->str, "/files/0/1/lake.0b/draft/records");
    check_contents(*state, NEW_SKY);
    store_close(store);
}

static void a_full_disk_changes_nothing(void **state) {
    Store *store = open_with_old_sky(*state);
    Error error;
    for (int step = 1; step < SYNCS_IN_A_COMMIT; step++) {
        fault.countdown = step;
        assert_int_equal(replace_sky(store, &error), SWAP_REFUSED);
        assert_int_equal(error.code, ERROR_STORAGE_FULL);
        check_record(store, "lake", "0a");
        check_contents(*state, OLD_SKY);
    }
    // By the last sync the record has changed, so that failure must not say otherwise.
    fault.countdown = SYNCS_IN_A_COMMIT;
    assert_int_equal(replace_sky(store, &error), SWAP_UNKNOWN);
    assert_int_equal(error.code, ERROR_STORAGE_UNAVAILABLE);
    store_close(store);
}

static void kill_replacement(const char *folder, int step) {
    pid_t child = fork();
    if (child == 0) {
        Store *store = open_store(folder);
        fault.countdown = step;
        fault.kills = true;
        _exit(replace_sky(store, &(Error){0}));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void a_kill_at_any_step_leaves_one_whole_sky_and_no_litter(void **state) {
    store_close(open_with_old_sky(*state));
    for (int step = 1; step <= SYNCS_IN_A_COMMIT; step++) {
        kill_replacement(*state, step);
        bool swapped = step == SYNCS_IN_A_COMMIT;
        const char *batch = swapped ? "0b" : "0a";
        Store *store = open_store(*state);
        sweep_store(store, HOUR);
        check_record(store, "lake", batch);
        check_batch(store, "lake", batch, swapped ? "new" : "old");
        check_contents(*state, swapped ? NEW_SKY : OLD_SKY);
        store_close(store);
    }
}

static void only_the_owner_may_read_the_store(void **state) {
    g_autofree char *location = g_build_filename(*state, "data", "store/", NULL);
    mode_t mask = umask(0);
    store_close(open_with_old_sky(location));
    umask(mask);
    g_autofree char *contents = folder_contents(*state);
    g_auto(GStrv) names = g_strsplit(contents, " ", -1);
    assert_int_equal(g_strv_length(names), 10);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(*state, *name, NULL);
        struct stat status;
        assert_return_code(stat(path, &status), errno);
        assert_int_equal(status.st_mode & 0777, S_ISDIR(status.st_mode) ? 0700 : 0600);
    }
}

static void one_daemon_has_a_directory_at_a_time(void **state) {
    Store *first = open_store(*state);
    check_store_refused(*state, "another skyboxd is using the store");
    store_close(first);
    store_close(open_store(*state));
}

static void the_format_is_checked(void **state) {
    folder_write(*state, "format", "2\n");
    check_store_refused(*state, "has format 2, and this release reads format 1");
    folder_write(*state, "format", "");
    check_store_refused(*state, "holds no version number");
    folder_write(*state, "format", "1\r\n");
    store_close(open_store(*state));
}

static void places_that_cannot_be_stores_are_refused(void **state) {
    folder_write(*state, "files/holiday.1/0", "someone's");
    check_store_refused(*state, "is in use but has no file \"format\"");
    g_autofree char *file = g_build_filename(*state, "files/holiday.1/0", NULL);
    check_store_refused(file, "Not a directory");
    folder_write(*state, "LOCK", ""); // as it appears where case is ignored
    check_store_refused(*state, "ignores case");
    check_store_refused("gs://bucket", "a directory or s3://");
    check_store_refused("", "a directory or s3://");
}

static void stray_files_are_left_alone_and_an_emptied_record_can_be_deleted(void **state) {
    store_close(open_with_old_sky(*state));
    folder_write(*state, "records/.DS_Store", "");
    folder_write(*state, "files/notes.txt", "");
    folder_write(*state, "records/pond", "");
    Store *store = open_store(*state);
    check_list(store, "", 10, "lake pond");
    set_record(store, "pond", "");
    set_record(store, "lake", "");
    sweep_store(store, 0);
    check_list(store, "", 10, "");
    check_contents(*state, "files files/notes.txt format lock records records/.DS_Store");
    store_close(store);
}

int main(void) {
#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_commit_syncs_all_that_a_record_names_before_the_record),
        FOLDER_TEST(a_full_disk_changes_nothing),
        FOLDER_TEST(a_kill_at_any_step_leaves_one_whole_sky_and_no_litter),
        FOLDER_TEST(only_the_owner_may_read_the_store),
        FOLDER_TEST(one_daemon_has_a_directory_at_a_time),
        FOLDER_TEST(the_format_is_checked),
        FOLDER_TEST(places_that_cannot_be_stores_are_refused),
        FOLDER_TEST(stray_files_are_left_alone_and_an_emptied_record_can_be_deleted),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    char *folder = folder_make();
    failed += run_store_suite("disk", folder);
    folder_remove(folder);
    return failed;
}
