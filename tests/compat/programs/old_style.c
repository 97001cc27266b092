/* A program in the manner of many written for Intel's RCCE: C89, its own prototypes, and its own
 * definitions of the forks' names. It prints the size of its MPB space. */
#include "RCCE.h"

extern t_vcharp RCCE_malloc(size_t);
extern int RCCE_acquire_lock(int);
extern int RCCE_BUFF_SIZE;

#ifdef GORY
int RCCE_recv(char *, t_vcharp, size_t, RCCE_FLAG *, RCCE_FLAG *, size_t, int);
#endif

typedef long tree_t;

int RCCE_try_lock(int ue)
{
    return ue + 40;
}

int RCCE_APP(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    if (RCCE_malloc(32) == NULL || RCCE_acquire_lock(RCCE_ue()) != 0 || RCCE_try_lock(2) != 42)
        return 1;
    printf("%d bytes\n", RCCE_BUFF_SIZE);
    return 0;
}
