#include "client/terminal.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"

#define ERASE_LINE "\r\033[K"

enum { WIDEST_BAR = 40, MARGIN = 5 }; // the margin is for the brackets and an echoed ^C

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool shown;
    int done, total;
    double start;
} progress;

// As JSON spells them, so that JSON stays valid and means the same.
static char *spell_out_controls(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter <= 0xFFFF &&
            (g_unichar_iscntrl(letter) || g_unichar_type(letter) == G_UNICODE_FORMAT))
            g_string_append_printf(safe, "\\u%04x", letter);
        else
            g_string_append_unichar(safe, letter);
    }
    return g_string_free(safe, false);
}

static void draw_progress(void) {
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, " %d/%d skies", progress.done, progress.total);
    if (progress.done > 0) {
        double each = (clock_now() - progress.start) / progress.done;
        int left = (int)(each * (progress.total - progress.done) + 0.5);
        g_string_append_printf(label, ", %d:%02d left", left / 60, left % 60);
    }
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int room = window.ws_col ? window.ws_col - (int)label->len - MARGIN : WIDEST_BAR;
    int width = CLAMP(room, 0, WIDEST_BAR);
    g_autofree char *filled = g_strnfill(width * progress.done / MAX(progress.total, 1), '#');
    fprintf(stderr, ERASE_LINE "[%-*s]%s", width, filled, label->str);
}

G_GNUC_PRINTF(2, 0) static void write_line(FILE *stream, const char *format, va_list arguments) {
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    g_autofree char *safe = spell_out_controls(line);
    pthread_mutex_lock(&lock);
    if (progress.shown)
        fputs(ERASE_LINE, stderr);
    fprintf(stream, "%s\n", safe);
    fflush(stream);
    if (progress.shown)
        draw_progress();
    pthread_mutex_unlock(&lock);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, format, arguments);
    va_end(arguments);
}

void tell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, format, arguments);
    va_end(arguments);
}

void say_json(const cJSON *json) {
    g_autofree char *text = json_print(json);
    say("%s", text);
}

static void change_progress(int done, int total) {
    pthread_mutex_lock(&lock);
    if (progress.total == 0) {
        progress.start = clock_now();
        progress.shown = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    }
    progress.done += done;
    progress.total += total;
    if (progress.shown)
        draw_progress();
    pthread_mutex_unlock(&lock);
}

void progress_expect(int more) {
    change_progress(0, more);
}

void progress_advance(int done) {
    change_progress(done, 0);
}

void progress_end(void) {
    pthread_mutex_lock(&lock);
    if (progress.shown)
        fputs(ERASE_LINE, stderr);
    progress.shown = false;
    pthread_mutex_unlock(&lock);
}
