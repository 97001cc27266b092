/* Signals and the timeout only set a flag, so that the run can end in order. From then on a timer
 * interrupts any system call that blocks for a second. On exit rccerun dies of the signal it
 * caught, so that a calling shell stops too. */
#ifndef TOOLS_RCCERUN_INTERRUPT_H
#define TOOLS_RCCERUN_INTERRUPT_H

/* A `timeout_seconds` of 0 means no timeout. */
void interrupt_arm(double timeout_seconds);

/* Returns the first signal caught, SIGALRM for the timeout, or 0. */
int interrupt_get_signal(void);

#endif
