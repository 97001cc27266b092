/* The FPGA's atomic counters. Each is zero from boot and allocated once, so allocating one writes
 * nothing that could undo a faster UE's increment. */
#include "rcce/api/call.h"

#include "arch/scc/registers.h"

#include <iRCCE.h>

#define COUNTERS (CREEK_COUNTERS - 2) /* the last two are the kernels library's */
#define PER_PAGE (CREEK_COUNTERS / 2)

static iRCCE_AIR counters[COUNTERS];
static unsigned allocated;

int iRCCE_atomic_alloc(iRCCE_AIR **counter)
{
    if (counter == NULL || allocated == COUNTERS)
        return iRCCE_ERROR;
    int *page = (int *)(SCC_FPGA + SCC_FPGA_COUNTERS + allocated / PER_PAGE * CREEK_PAGE_BYTES);
    *counter = &counters[allocated];
    (*counter)->counter = page + allocated % PER_PAGE * 2;
    (*counter)->init = (*counter)->counter + 1;
    allocated++;
    return iRCCE_SUCCESS;
}

/* Returns -1 for anything but an allocated counter. */
static int get_counter_index(iRCCE_AIR *counter)
{
    size_t index = ((uintptr_t)counter - (uintptr_t)counters) / sizeof *counters;
    return index < allocated ? (int)index : -1;
}

int iRCCE_atomic_inc(iRCCE_AIR *counter, int *old)
{
    CREEK_ENTER_ANY_CONTEXT();
    if (get_counter_index(counter) < 0)
        return iRCCE_ERROR;
    int value = (int)creek_counter_increment(get_counter_index(counter));
    if (old != NULL)
        *old = value;
    return iRCCE_SUCCESS;
}

int iRCCE_atomic_read(iRCCE_AIR *counter, int *value)
{
    CREEK_ENTER_ANY_CONTEXT();
    if (get_counter_index(counter) < 0 || value == NULL)
        return iRCCE_ERROR;
    creek_relax(); /* programs poll with this */
    *value = (int)creek_counter_read(get_counter_index(counter));
    return iRCCE_SUCCESS;
}

int iRCCE_atomic_write(iRCCE_AIR *counter, int value)
{
    CREEK_ENTER_ANY_CONTEXT();
    if (get_counter_index(counter) < 0)
        return iRCCE_ERROR;
    creek_counter_write(get_counter_index(counter), (uint32_t)value);
    return iRCCE_SUCCESS;
}
