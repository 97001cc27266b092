#ifndef ARCH_UNINITIALISED_H
#define ARCH_UNINITIALISED_H

/* For static memory that boot need not spend time on zeroing. */
#define CREEK_UNINITIALISED __attribute__((section(".noinit")))

#endif
