// Usage: soak MINUTES. Keeps a daemon under mixed traffic, with caches too small for its skies, and
// fails unless every reply is right and its memory and descriptors stay flat.
#include <stdio.h>

#include "tests/support/traffic.h"

enum { ROUNDS = 20, CLIENTS = 4, SKIES = 24, FACE_SIZE = 256, PAUSE = 25 * 1000 };

#define MOST_GROWTH 1.05

typedef struct {
    double mebibytes;
    int descriptors;
} Usage;

static int count_descriptors(const char *process) {
    g_autofree char *path = g_strdup_printf("/proc/%s/fd", process);
    g_autoptr(GDir) descriptors = g_dir_open(path, 0, NULL);
    int count = 0;
    while (descriptors && g_dir_read_name(descriptors))
        count++;
    return count;
}

static double status_number(const char *status, const char *key) {
    const char *line = strstr(status, key);
    return line ? strtod(line + strlen(key), NULL) : 0;
}

// Of the daemon and its children. Mapped files are left out: the kernel may drop their pages at any
// time, which would hide a leak.
static Usage measure(int pid) {
    Usage usage = {0};
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(processes));) {
        g_autofree char *path = g_strdup_printf("/proc/%s/status", name), *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, NULL))
            continue;
        if (strtol(name, NULL, 10) != pid && status_number(text, "\nPPid:") != pid)
            continue;
        usage.mebibytes +=
            (status_number(text, "\nRssAnon:") + status_number(text, "\nRssShmem:")) / 1024;
        usage.descriptors += count_descriptors(name);
    }
    return usage;
}

static Usage peak_of_quarter(const Usage *rounds, int quarter) {
    Usage peak = {0};
    for (int i = quarter * ROUNDS / 4; i < (quarter + 1) * ROUNDS / 4; i++)
        peak = (Usage){MAX(peak.mebibytes, rounds[i].mebibytes),
                       MAX(peak.descriptors, rounds[i].descriptors)};
    return peak;
}

static bool report_flatness(const Usage *rounds) {
    Usage first = peak_of_quarter(rounds, 0), last = peak_of_quarter(rounds, 3);
    bool memory = last.mebibytes <= first.mebibytes * MOST_GROWTH;
    bool descriptors = last.descriptors <= first.descriptors;
    printf("From the first quarter to the last:\n");
    printf("  memory %.1f to %.1f MiB: %s\n", first.mebibytes, last.mebibytes,
           memory ? "flat" : "GROWING");
    printf("  descriptors %d to %d: %s\n", first.descriptors, last.descriptors,
           descriptors ? "flat" : "GROWING");
    return memory && descriptors;
}

int main(int argc, char **argv) {
    double minutes = argc == 2 ? strtod(argv[1], NULL) : 0;
    check(minutes > 0, "usage: soak MINUTES");
    Daemon *daemon = daemon_start("--workers", "2", "--cache-mb", "16", "--disk-cache-mb", "40",
                                  "--log-level", "warning", NULL);
    Traffic traffic = {daemon, SKIES, FACE_SIZE, PAUSE};
    traffic_prepare(&traffic);
    printf("minute     served  evictions   private MiB  descriptors\n");
    Usage rounds[ROUNDS];
    for (int round = 0, served = 0; round < ROUNDS; round++) {
        Crowd *crowd = crowd_start(CLIENTS, traffic_anything, &traffic);
        g_usleep((gulong)(minutes * 60e6 / ROUNDS));
        served += crowd_stop(crowd);
        // Measured at rest, when what is still held has leaked.
        wait_until_idle(daemon);
        g_usleep(300 * 1000);
        rounds[round] = measure(daemon->pid);
        printf("%6.1f %10d %10.0f %13.1f %12d\n", minutes * (round + 1) / ROUNDS, served,
               daemon_metric(daemon, "skyboxd_cache_evictions_total"), rounds[round].mebibytes,
               rounds[round].descriptors);
        fflush(stdout);
    }
    daemon_stop(daemon);
    return report_flatness(rounds) ? EXIT_SUCCESS : EXIT_FAILURE;
}
