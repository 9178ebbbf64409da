// A full disk, damaged files, a store that is away and a driver that is out of memory.
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/crowd.h"
#include "tests/support/faulty.h"
#include "tests/support/folders.h"
#include "tests/support/marked.h"
#include "tests/support/mock_s3.h"

enum { SIZE = 16 };

typedef void Damage(const char *path);

static void flip_a_bit(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDWR);
    uint8_t byte;
    assert_int_equal(pread(fd, &byte, 1, 0), 1);
    assert_int_equal(pwrite(fd, &(uint8_t){byte ^ 0x40}, 1, 0), 1);
}

static void cut_short(const char *path) {
    assert_return_code(truncate(path, 9), errno);
}

static void empty(const char *path) {
    assert_return_code(truncate(path, 0), errno);
}

static void erase(const char *path) {
    assert_return_code(unlink(path), errno);
}

static void damage_files(const Daemon *daemon, const char *pattern, Damage *damage) {
    g_autofree char *path = data_path(daemon, pattern);
    glob_t found;
    check(glob(path, 0, NULL, &found) == 0, "there is no %s", path);
    for (size_t i = 0; i < found.gl_pathc; i++)
        damage(found.gl_pathv[i]);
    globfree(&found);
}

static void remove_level_cache(const Daemon *daemon) {
    wait_until_idle(daemon);
    folder_remove(data_path(daemon, "levels"));
}

// So that nothing is left in memory.
static void restart(Daemon *daemon) {
    assert_int_equal(daemon_signal(daemon, SIGTERM), 0);
    daemon_restart(daemon);
}

static void a_disk_that_fills_at_any_step_of_an_upload_changes_nothing(void **state) {
    Faulty *faulty = *state;
    const Daemon *daemon = faulty->daemon;
    marked_upload(daemon, 0, 0, SIZE);
    wait_until_idle(daemon);
    int refusals = 0;
    for (Response reply;; refusals++) {
        faulty->disk_is_full = false;
        faulty->steps_to_full_disk = refusals + 1;
        if ((reply = marked_post(daemon, 0, 1, SIZE)).status != 507) {
            check_status(reply, 200);
            break;
        }
        check_problem(reply, 507, "storage_full", NULL, "");
        check_edition(daemon, 0, 0);
        check_originals(daemon, 0, 0, SIZE);
        assert_true(holds_only(daemon, 1));
    }
    assert_true(refusals > 6);
    check_edition(daemon, 0, 1);
    check_originals(daemon, 0, 1, SIZE);
    assert_true(holds_only(daemon, 1));
}

static void on_a_full_disk_it_starts_draws_and_deletes(void **state) {
    Faulty *faulty = *state;
    Daemon *daemon = faulty->daemon;
    marked_upload(daemon, 0, 5, SIZE);
    remove_level_cache(daemon);
    faulty->disk_is_full = true;
    restart(daemon);
    check_problem(http_request(daemon, "PUT", "/skyboxes/sky-0/material", NULL,
                               bytes_of_text("{\"exposure\": 2}")),
                  507, "storage_full", NULL, "");
    check_edition(daemon, 0, 5);
    check_status(http_get(daemon, "/render?id=white&width=8"), 200);
    check_status(marked_delete(daemon, 0), 204);
    assert_true(holds_only(daemon, 0));

    faulty->disk_is_full = false;
    marked_upload(daemon, 0, 6, SIZE);
    check_edition(daemon, 0, 6);
}

// A write to a hole in a mapped file is a SIGBUS if the disk is full, and Mesa maps this one.
static void the_shader_caches_index_has_no_holes(G_GNUC_UNUSED void **state) {
    char *folder = folder_make();
    g_setenv("MESA_SHADER_CACHE_DIR", folder, true);
    daemon_stop(daemon_start("--workers", "1", "--software", "true", NULL));
    g_unsetenv("MESA_SHADER_CACHE_DIR");
    g_autofree char *path = g_build_filename(folder, "mesa_shader_cache/index", NULL);
    struct stat index;
    assert_return_code(stat(path, &index), errno);
    assert_in_range(index.st_size, 1, index.st_blocks * 512);
    folder_remove(folder);
}

static char *level_cache_contents(const Daemon *daemon) {
    wait_until_idle(daemon);
    g_autofree char *levels = data_path(daemon, "levels");
    return folder_contents(levels);
}

static void a_damaged_level_cache_gives_the_same_picture_and_is_mended(void **state) {
    Daemon *daemon = *state;
    marked_upload(daemon, 0, 3, SIZE);
    g_autofree char *whole = level_cache_contents(daemon);
    Damage *const damages[] = {flip_a_bit, cut_short, empty, erase, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        Response before = marked_get(daemon, 0);
        if (damages[i])
            damage_files(daemon, "levels/*", damages[i]);
        else
            remove_level_cache(daemon);
        restart(daemon);
        check_same_picture(before, marked_get(daemon, 0));
        g_autofree char *mended = level_cache_contents(daemon);
        assert_string_equal(mended, whole);
    }
    // Without the originals, only the mended levels can give this.
    damage_files(daemon, "store/files/*/*", erase);
    restart(daemon);
    check_edition(daemon, 0, 3);
}

static void a_delete_takes_the_levels_too(void **state) {
    marked_upload(*state, 0, 0, 256);
    check_status(marked_delete(*state, 0), 204);
    g_autofree char *left = level_cache_contents(*state);
    assert_string_equal(left, "");
}

static void a_damaged_record_fails_one_sky_which_can_be_replaced_or_deleted(void **state) {
    Daemon *daemon = *state;
    for (int number = 0; number < 4; number++)
        marked_upload(daemon, number, 0, SIZE);
    damage_files(daemon, "store/records/sky-0", flip_a_bit);
    damage_files(daemon, "store/records/sky-1", cut_short);
    damage_files(daemon, "store/records/sky-2", empty);
    restart(daemon);
    for (int number = 0; number < 3; number++)
        check_problem(marked_get(daemon, number), 500, "internal", NULL, "");
    wait_until(daemon_times_logged(daemon, "the record of sky-0 is damaged") > 0);
    check_edition(daemon, 3, 0);
    g_auto(Response) list = http_get(daemon, "/skyboxes");
    const cJSON *listed = json_get(list.json, "skyboxes");
    assert_int_equal(cJSON_GetArraySize(listed), 1);
    assert_string_equal(json_get_text(listed->child, "id"), "sky-3");

    check_status(marked_post(daemon, 0, 1, SIZE), 200);
    check_edition(daemon, 0, 1);
    check_status(marked_delete(daemon, 1), 204);
    check_status(marked_delete(daemon, 2), 204);
    restart(daemon);
    wait_until(holds_only(daemon, 2));
}

static void damaged_or_lost_originals_are_an_error_and_never_a_picture(void **state) {
    const Daemon *daemon = *state;
    for (int number = 0; number < 3; number++)
        marked_upload(daemon, number, 0, SIZE);
    remove_level_cache(daemon);
    damage_files(daemon, "store/files/sky-0.*/2", flip_a_bit);
    damage_files(daemon, "store/files/sky-1.*/2", erase);
    check_problem(marked_get(daemon, 0), 500, "internal", NULL, "");
    check_problem(marked_get(daemon, 1), 500, "internal", NULL, "");
    check_edition(daemon, 2, 0);
}

static void it_rides_out_a_time_without_s3(G_GNUC_UNUSED void **state) {
    MockS3 *s3 = mock_s3_start();
    Daemon *daemon = daemon_start("--store", MOCK_S3_BUCKET, "--token", "secret", NULL);
    daemon->token = "secret";
    marked_upload(daemon, 0, 1, SIZE);
    remove_level_cache(daemon);

    mock_s3_stop(s3);
    check_problem(marked_post(daemon, 0, 2, SIZE), 503, "storage_unavailable", NULL, "");
    check_problem(marked_delete(daemon, 0), 503, "storage_unavailable", NULL, "");
    check_problem(http_get(daemon, "/skyboxes"), 503, "storage_unavailable", NULL, "");
    Response picture = marked_get(daemon, 0);
    check_header(&picture, "Retry-After", "1");
    check_problem(picture, 503, "storage_unavailable", NULL, "");
    check_status(http_get(daemon, "/healthz"), 200);

    mock_s3_listen(s3);
    check_edition(daemon, 0, 1);
    check_originals(daemon, 0, 1, SIZE);
    check_status(marked_delete(daemon, 0), 204);
    daemon_stop(daemon);
    mock_s3_check_keys(s3, "format");
    mock_s3_free(s3);
}

static void check_busy_until_memory_is_back(Faulty *faulty, const char *target) {
    faulty->too_many_bytes = 128 * 1024;
    for (int attempt = 0; attempt < 2; attempt++)
        check_problem(http_get(faulty->daemon, "%s", target), 503, "busy", NULL, "");
    faulty->too_many_bytes = 0;
    assert_int_equal(marked_edition(http_get(faulty->daemon, "%s", target), 0), 7);
}

static void opengl_out_of_memory_is_an_error_and_never_a_black_picture(void **state) {
    Faulty *faulty = *state;
    marked_upload(faulty->daemon, 0, 7, 128);
    // First there is no room for the sky, and then none for the picture.
    check_busy_until_memory_is_back(faulty, "/render?id=sky-0&width=16&fov=2");
    check_busy_until_memory_is_back(faulty, "/render?id=sky-0&width=512&fov=2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        faulty_unit_test(a_disk_that_fills_at_any_step_of_an_upload_changes_nothing),
        faulty_unit_test(on_a_full_disk_it_starts_draws_and_deletes),
        cmocka_unit_test(the_shader_caches_index_has_no_holes),
        daemon_unit_test(a_damaged_level_cache_gives_the_same_picture_and_is_mended),
        daemon_unit_test(a_delete_takes_the_levels_too),
        daemon_unit_test(a_damaged_record_fails_one_sky_which_can_be_replaced_or_deleted),
        daemon_unit_test(damaged_or_lost_originals_are_an_error_and_never_a_picture),
        cmocka_unit_test(it_rides_out_a_time_without_s3),
        faulty_unit_test(opengl_out_of_memory_is_an_error_and_never_a_black_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
