#include "rcce/api/call.h"

#include "arch/address_space.h"
#include "arch/scc/locks.h"

int RCCE_NP;
int RCCE_IAM = -1;
int RC_MY_COREID;
int RC_COREID[RCCE_MAXNP];
double RC_REFCLOCKGHZ;
RCCE_COMM RCCE_COMM_WORLD;
void (*creek_open_mpb_space)(void);

/* The count of UEs and the clock come before the core IDs. */
#define LEADING_ARGUMENTS 2

static bool is_number(const char *text)
{
    return creek_is_readable(text) && *text >= '0' && *text <= '9';
}

/* Programs pass the launcher's vector, one of their own in that layout, NULL, or uninitialised
 * pointers. */
static int count_launcher_arguments(const int *argc, char **const *argv)
{
    if (!creek_is_readable(argc) || !creek_is_readable(argv) || creek_program_uses_mpi())
        return 0;
    char *const *vector = *argv;
    if (*argc <= LEADING_ARGUMENTS + 1 || !creek_is_readable(vector) ||
        !creek_is_readable(vector + 2) || !is_number(vector[1]))
        return 0;
    long cores = strtol(vector[1], NULL, 10);
    if (cores < 1 || cores > RCCE_MAXNP || *argc <= LEADING_ARGUMENTS + cores ||
        !creek_is_readable(vector + LEADING_ARGUMENTS + cores) ||
        !is_number(vector[LEADING_ARGUMENTS + cores]))
        return 0;
    return LEADING_ARGUMENTS + (int)cores;
}

int RCCE_init(int *argc, char ***argv)
{
    CREEK_ENTER();
    if (RCCE_NP != 0)
        return RCCE_SUCCESS;
    creek_init_transport();
    creek_init_collectives();
    RCCE_NP = creek_world_group.size;
    RCCE_IAM = creek_world_group.rank;
    RC_MY_COREID = creek_my_core;
    RC_REFCLOCKGHZ = creek_boot.core_mhz / 1000.0;
    RCCE_COMM_WORLD.size = RCCE_NP;
    RCCE_COMM_WORLD.my_rank = RCCE_IAM;
    RCCE_COMM_WORLD.initialized = RCCE_COMM_INITIALIZED;
    for (int ue = 0; ue < RCCE_NP; ue++) {
        RCCE_COMM_WORLD.member[ue] = ue;
        RC_COREID[ue] = creek_boot.core_of_ue[ue];
    }
    if (creek_open_mpb_space != NULL)
        creek_open_mpb_space();

    int consumed = count_launcher_arguments(argc, argv);
    if (consumed != 0) {
        (*argv)[consumed] = (*argv)[0];
        *argv += consumed;
        *argc -= consumed;
    }
    return RCCE_SUCCESS;
}

int RCCE_finalize(void)
{
    CREEK_ENTER();
    (void)fflush(NULL);
    if (RCCE_NP == 0)
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);
    creek_barrier(&creek_world_group);
    creek_release_lock(creek_my_core);
    creek_host_mark_finalized();
    return RCCE_SUCCESS;
}

int RCCE_ue(void)
{
    return RCCE_IAM;
}

int RCCE_num_ues(void)
{
    return RCCE_NP;
}

double RCCE_wtime(void)
{
    return creek_get_elapsed_seconds();
}
