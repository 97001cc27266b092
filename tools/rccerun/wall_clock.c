#include "tools/rccerun/wall_clock.h"

#include <glib.h>
#include <unistd.h>

/* Polling adds at most this fraction to the time between two requests. */
static constexpr double SLEEP_PER_IDLE_SECOND = 0.125;

double wall_clock_get_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

void wall_clock_back_off(bool is_busy, double max_seconds)
{
    static double last_busy_seconds;
    if (is_busy)
        last_busy_seconds = wall_clock_get_seconds();
    double seconds = (wall_clock_get_seconds() - last_busy_seconds) * SLEEP_PER_IDLE_SECOND;
    usleep((useconds_t)(MIN(seconds, max_seconds) * G_USEC_PER_SEC) + 1);
}
