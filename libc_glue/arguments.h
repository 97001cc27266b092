/* The arguments and environment that the launcher packed into the image. */
#ifndef LIBC_GLUE_ARGUMENTS_H
#define LIBC_GLUE_ARGUMENTS_H

struct creek_arguments {
    int count;
    char **values;
};

/* Intel's layout: name, UE count, clock, core IDs, the user's arguments. Its own copy of the
 * vector, whatever main does with argv. */
extern struct creek_arguments creek_launch_arguments;

/* Makes main receive only the name and the user's arguments. Call it from a constructor, as the
 * object that defines MPI_Init does. */
void creek_use_plain_arguments(void);

/* Sets `environ` and creek_launch_arguments. */
void creek_unpack_arguments(void);

/* Returns a new vector for main. Call it after the constructors. */
struct creek_arguments creek_copy_main_arguments(void);

#endif
