#include "api/call.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/clock.h"

static const char *const stage_names[STAGE_COUNT] = {"decode", "store", "queue",
                                                     "load",   "draw",  "encode"};

static const double bucket_limits[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                       0.25,  0.5,    1,     2.5,  5,     10,   30};

enum { BUCKETS = G_N_ELEMENTS(bucket_limits) + 1, MAX_STATUS = 600 };

typedef struct {
    _Atomic uint64_t counts[BUCKETS], microseconds;
} Histogram;

struct Metrics {
    _Atomic uint64_t replies[MAX_STATUS];
    Histogram stages[STAGE_COUNT];
    Histogram unrouted, routes[];
};

Metrics *metrics_new(void) {
    size_t count = 0;
    while (routes[count].method)
        count++;
    return g_malloc0(sizeof(Metrics) + count * sizeof(Histogram));
}

static void observe(Histogram *histogram, double seconds) {
    int bucket = 0;
    while (bucket < BUCKETS - 1 && seconds > bucket_limits[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->microseconds += (uint64_t)(seconds * 1e6);
}

void metrics_count(Metrics *metrics, const Route *route, int status, double seconds,
                   const StageTimes *times) {
    metrics->replies[status]++;
    observe(route ? &metrics->routes[route - routes] : &metrics->unrouted, seconds);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (times->seconds[stage] > 0)
            observe(&metrics->stages[stage], times->seconds[stage]);
}

void reply_with_timing(Call *call) {
    g_autoptr(GString) stages = g_string_new(NULL);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (call->times.seconds[stage] > 0)
            g_string_append_printf(stages, "%s;dur=%.2f, ", stage_names[stage],
                                   call->times.seconds[stage] * 1000);
    reply_header(&call->reply, "Server-Timing", "%stotal;dur=%.2f", stages->str,
                 (clock_now() - call->start) * 1000);
}

static void write_heading(GString *text, const char *name, const char *type, const char *help) {
    g_string_append_printf(text, "# HELP skyboxd_%s %s\n# TYPE skyboxd_%s %s\n", name, help, name,
                           type);
}

static void write_value(GString *text, const char *name, uint64_t value, const char *help) {
    write_heading(text, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    g_string_append_printf(text, "skyboxd_%s %" PRIu64 "\n", name, value);
}

static void write_histogram(GString *text, const char *name, const char *labels,
                            const Histogram *histogram) {
    uint64_t count = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        count += histogram->counts[bucket];
        g_autofree char *limit =
            bucket < BUCKETS - 1 ? g_strdup_printf("%g", bucket_limits[bucket]) : g_strdup("+Inf");
        g_string_append_printf(text, "skyboxd_%s_bucket{%s,le=\"%s\"} %" PRIu64 "\n", name, labels,
                               limit, count);
    }
    g_string_append_printf(text, "skyboxd_%s_sum{%s} %.6f\nskyboxd_%s_count{%s} %" PRIu64 "\n",
                           name, labels, (double)histogram->microseconds / 1e6, name, labels,
                           count);
}

static void write_resources(GString *text, Library *library) {
    RendererStats stats = renderer_stats(library_renderer(library));
    write_value(text, "cache_bytes", stats.cache_bytes, "Bytes of cubemaps in the cache.");
    write_value(text, "cache_entries", stats.cache_entries, "Cubemaps in the cache.");
    write_value(text, "cache_hits_total", stats.cache_hits, "Cubemaps found in the cache.");
    write_value(text, "cache_misses_total", stats.cache_misses, "Cubemaps that were not.");
    write_value(text, "cache_evictions_total", stats.cache_evictions, "Cubemaps evicted.");
    write_value(text, "queued_pictures", stats.queued, "Pictures waiting for a worker.");
    write_value(text, "memory_reserved_bytes", budget_used(library_memory(library)),
                "Memory that jobs have reserved.");
    write_value(text, "memory_budget_bytes", budget_total(library_memory(library)),
                "Memory that jobs may reserve.");
}

static void write_calls(GString *text, const Metrics *metrics) {
    write_heading(text, "replies_total", "counter", "Replies, by status.");
    for (int status = 0; status < MAX_STATUS; status++)
        if (metrics->replies[status])
            g_string_append_printf(text, "skyboxd_replies_total{status=\"%d\"} %" PRIu64 "\n",
                                   status, (uint64_t)metrics->replies[status]);
    write_heading(text, "request_seconds", "histogram", "Latency, by route.");
    for (const Route *route = routes; route->method; route++) {
        g_autofree char *labels =
            g_strdup_printf("method=\"%s\",route=\"%s\"", route->method, route->path);
        write_histogram(text, "request_seconds", labels, &metrics->routes[route - routes]);
    }
    write_histogram(text, "request_seconds", "method=\"\",route=\"\"", &metrics->unrouted);
    write_heading(text, "stage_seconds", "histogram", "Latency, by stage.");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        g_autofree char *labels = g_strdup_printf("stage=\"%s\"", stage_names[stage]);
        write_histogram(text, "stage_seconds", labels, &metrics->stages[stage]);
    }
}

bool handle_metrics(Call *call, Error *error) {
    (void)error;
    GString *text = g_string_new(NULL);
    write_resources(text, call->api->library);
    write_calls(text, call->api->metrics);
    reply_text(&call->reply, 200, "text/plain; version=0.0.4; charset=utf-8",
               g_string_free(text, false));
    return true;
}
