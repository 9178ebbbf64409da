// Deadlines for clients. libmicrohttpd's own time-out counts only silence, which a byte a second
// defeats. Thread-safe.
#pragma once

typedef struct Watchdog Watchdog;
typedef struct Watch Watch;

Watchdog *watchdog_start(void);
// Call it once every watch has ended.
void watchdog_stop(Watchdog *watchdog);

// Shuts the socket down once clock_now() passes the deadline. It must stay open until watch_end().
Watch *watch_begin(Watchdog *watchdog, int socket, double deadline);
void watch_set_deadline(Watch *watch, double deadline);
void watch_end(Watch *watch);
