/* Voltage and frequency. A domain is four tiles on one supply. Only its master, its lowest UE,
 * changes anything; the others get the values that the master gets on success. */
#include "rcce/api/call.h"

#include "arch/scc/registers.h"
#include "libc_glue/host/recorder.h"

#include <RCCE_lib_pwr.h>
#include <sys/param.h>

/* The limits are those of Intel's RCCE_power_management.c. Its copies disagree on whether level 0
 * is 0.7 V or 0.8 V, and 0.8 V is safe under both. */
static const struct {
    int millivolts, maximum_mhz;
} levels[RC_NUM_VOLTAGE_LEVELS] = {{800, 460},  {800, 598},   {900, 644},  {1000, 748},
                                   {1100, 875}, {1200, 1024}, {1300, 1198}};

RCCE_COMM RCCE_P_COMM;
RCCE_COMM RCCE_V_COMM;
RCCE_COMM RCCE_F_COMM;
int RCCE_set_power_active;
int RC_current_voltage_level = RC_DEFAULT_VOLTAGE_LEVEL;
int RC_current_frequency_divider;

/* An image that was flashed by hand may start at the lower voltage that an earlier run left. */
static bool voltage_is_known;
/* Kept here too, so that an uninitialised request cannot reach the voltage controller. */
static int pending_divider;

static void build_domain_comm(RCCE_COMM *comm, int (*get_domain_of_core)(int core))
{
    for (int ue = 0; ue < (int)creek_boot.ue_count; ue++) {
        if (ue == creek_my_ue)
            comm->my_rank = comm->size;
        if (get_domain_of_core(creek_boot.core_of_ue[ue]) == get_domain_of_core(creek_my_core))
            comm->member[comm->size++] = ue;
    }
    comm->initialized = RCCE_COMM_INITIALIZED;
}

__attribute__((constructor(101))) static void find_domains(void)
{
    build_domain_comm(&RCCE_V_COMM, creek_get_voltage_domain);
    build_domain_comm(&RCCE_F_COMM, creek_get_tile);
    RCCE_P_COMM = RCCE_V_COMM;
    RC_current_frequency_divider = creek_get_tile_divider(creek_get_tile(creek_my_core));
}

int RCCE_power_domain(void)
{
    return creek_get_voltage_domain(creek_my_core);
}

int RCCE_power_domain_master(void)
{
    return RCCE_V_COMM.member[0];
}

int RCCE_power_domain_size(void)
{
    return RCCE_V_COMM.size;
}

static bool is_master(void)
{
    return RCCE_V_COMM.my_rank == 0;
}

static int report_error(int code)
{
    return RCCE_error_return(RCCE_debug_RPC, code);
}

static void store_result(int *result, int value)
{
    if (result != NULL)
        *result = value;
}

static int clamp_divider(int divider)
{
    return MAX(RC_MIN_FREQUENCY_DIVIDER, MIN(divider, RC_MAX_FREQUENCY_DIVIDER));
}

static int get_minimum_level(int divider)
{
    int level = RC_MIN_VOLTAGE_LEVEL;
    while (levels[level].maximum_mhz < RC_GLOBAL_CLOCK_MHZ / divider)
        level++;
    return level;
}

static bool is_in_own_domain(int tile)
{
    return creek_get_voltage_domain(2 * tile) == creek_get_voltage_domain(creek_my_core);
}

static void set_divider(int divider)
{
    for (int tile = 0; tile < SCC_TILES; tile++)
        if (is_in_own_domain(tile)) {
            creek_set_tile_divider(tile, divider);
            creek_record_tile_change(CREEK_TRACE_DIVIDER, tile, divider);
        }
    RC_current_frequency_divider = divider;
}

static void request_level(int level)
{
    creek_request_voltage(creek_get_voltage_domain(creek_my_core), levels[level].millivolts);
    for (int tile = 0; tile < SCC_TILES; tile++)
        if (is_in_own_domain(tile))
            creek_record_tile_change(CREEK_TRACE_VOLTAGE, tile, levels[level].millivolts);
}

static void wait_for_level(int level)
{
    creek_wait_for_voltage(creek_get_voltage_domain(creek_my_core), levels[level].millivolts);
    RC_current_voltage_level = level;
    voltage_is_known = true;
}

/* A domain slows down before its voltage falls, and speeds up after it has risen. */
int RCCE_iset_power(int divider, RCCE_REQUEST *request, int *new_divider, int *new_level)
{
    CREEK_ENTER();
    store_result(new_divider, RC_current_frequency_divider);
    store_result(new_level, RC_current_voltage_level);
    if (request == NULL)
        return report_error(RCCE_ERROR_RPC_NOT_ALLOCATED);
    if (RCCE_set_power_active)
        return report_error(RCCE_ERROR_MULTIPLE_RPC_REQUESTS);
    divider = clamp_divider(divider);
    *request = (RCCE_REQUEST){.old_voltage_level = RC_current_voltage_level,
                              .new_voltage_level = get_minimum_level(divider),
                              .old_frequency_divider = RC_current_frequency_divider,
                              .new_frequency_divider = divider,
                              .start_cycle = (long long)creek_read_cycle_counter()};
    store_result(new_divider, divider);
    store_result(new_level, request->new_voltage_level);
    if (!is_master())
        return RCCE_SUCCESS;
    if (divider >= RC_current_frequency_divider)
        set_divider(divider);
    request_level(request->new_voltage_level);
    pending_divider = divider;
    RCCE_set_power_active = 1;
    return RCCE_SUCCESS;
}

int RCCE_wait_power(RCCE_REQUEST *request)
{
    CREEK_ENTER();
    if (request == NULL)
        return report_error(RCCE_ERROR_RPC_NOT_ALLOCATED);
    if (!is_master())
        return RCCE_SUCCESS;
    if (!RCCE_set_power_active)
        return report_error(RCCE_ERROR_NO_ACTIVE_RPC_REQUEST);
    if (request->release)
        return report_error(RCCE_ERROR_STALE_RPC_REQUEST);
    wait_for_level(get_minimum_level(pending_divider));
    set_divider(pending_divider);
    RCCE_set_power_active = 0;
    request->release = 1;
    return RCCE_SUCCESS;
}

int RCCE_set_frequency_divider(int divider, int *new_divider)
{
    CREEK_ENTER();
    divider = clamp_divider(divider);
    if (is_master()) {
        store_result(new_divider, RC_current_frequency_divider);
        if (RCCE_set_power_active)
            return report_error(RCCE_ERROR_MULTIPLE_RPC_REQUESTS);
        if (get_minimum_level(divider) > RC_current_voltage_level)
            return report_error(RCCE_ERROR_FDIVIDER);
        if (divider < RC_current_frequency_divider && !voltage_is_known) {
            request_level(RC_current_voltage_level);
            wait_for_level(RC_current_voltage_level);
        }
        set_divider(divider);
    }
    store_result(new_divider, divider);
    return RCCE_SUCCESS;
}

int get_divider(int tile)
{
    return (unsigned)tile < SCC_TILES ? creek_get_tile_divider(tile) : -1;
}

void print_dividers(void)
{
    for (int tile = 0; tile < SCC_TILES; tile++)
        printf("Clock divider for tile %d is %d\n", tile, creek_get_tile_divider(tile));
}
