/* Polling intervals for the machines that run by themselves, in real time. */
#ifndef TOOLS_RCCERUN_WALL_CLOCK_H
#define TOOLS_RCCERUN_WALL_CLOCK_H

double wall_clock_get_seconds(void);

/* Sleeps in proportion to the time since `is_busy` was last true, and at most `max_seconds`. */
void wall_clock_back_off(bool is_busy, double max_seconds);

#endif
