#include "rcce/api/flags.h"

#include <iRCCE.h>

bool creek_test_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status)
{
    if (creek_get_flag_status(flag, RCCE_IAM) == status)
        return true;
    creek_progress();
    return false;
}

__attribute__((noinline)) static void wait_for_flag_slow(const RCCE_FLAG *flag,
                                                         RCCE_FLAG_STATUS status, int peer,
                                                         enum creek_direction direction)
{
    const volatile uint32_t *word = (volatile uint32_t *)((uintptr_t)flag->flag_addr & ~3u);
    unsigned shift = (uintptr_t)flag->flag_addr % 4 * 8;
    uint32_t mask = creek_is_line_flag(flag) ? UINT32_MAX : UINT8_MAX;
    struct creek_wait wait = creek_wait_on(peer, direction);
    wait.wait_for_set = UINT64_MAX; /* any UE may write a flag */
    for (uint32_t value = *word; (value >> shift & mask) != (uint32_t)status;)
        value = creek_wait_poll(&wait, word, value);
}

void creek_wait_for_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int peer,
                         enum creek_direction direction)
{
    t_vcharp own = flag->flag_addr;
    for (uint32_t polls = creek_core.spin_limit; polls != 0; polls--) {
        creek_invalidate_mpb_lines();
        if (*own == (uint8_t)status &&
            (!creek_is_line_flag(flag) || *(volatile int *)own == status))
            return;
    }
    wait_for_flag_slow(flag, status, peer, direction);
}

int RCCE_flag_write(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue)
{
    int error = creek_check_flag(flag, status, ue);
    if (error != RCCE_SUCCESS)
        return error;
    creek_set_flag(flag, status, ue);
    /* As in Intel's, the program's next load through an MPB pointer misses the cache. */
    creek_invalidate_mpb_lines();
    return RCCE_SUCCESS;
}

int RCCE_flag_read(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue)
{
    int error = creek_check_flag(&flag, RCCE_FLAG_UNSET, ue);
    if (error != RCCE_SUCCESS)
        return error;
    if (status == NULL)
        return creek_report_flag_error(RCCE_ERROR_VAL_UNDEFINED);
    *status = creek_get_flag_status(&flag, ue);
    return RCCE_SUCCESS;
}

int RCCE_wait_until(RCCE_FLAG flag, RCCE_FLAG_STATUS status)
{
    CREEK_ENTER_ANY_CONTEXT();
    int error = creek_check_flag(&flag, status, RCCE_IAM);
    if (error == RCCE_SUCCESS)
        creek_wait_for_flag(&flag, status, CREEK_ANY_PEER, CREEK_MEMORY);
    return error;
}

int RCCE_test_flag(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches)
{
    CREEK_ENTER_ANY_CONTEXT();
    if (matches == NULL)
        return creek_report_flag_error(RCCE_ERROR_VAL_UNDEFINED);
    int error = creek_check_flag(&flag, status, RCCE_IAM);
    *matches = error == RCCE_SUCCESS && creek_test_flag(&flag, status);
    return error;
}

int RCCE_probe(RCCE_FLAG flag)
{
    int set = 0;
    (void)RCCE_test_flag(flag, RCCE_FLAG_SET, &set);
    return set;
}

typeof(RCCE_flag_write) iRCCE_flag_write __attribute__((alias("RCCE_flag_write")));
typeof(RCCE_flag_read) iRCCE_flag_read __attribute__((alias("RCCE_flag_read")));
typeof(RCCE_wait_until) iRCCE_wait_until __attribute__((alias("RCCE_wait_until")));
typeof(RCCE_test_flag) iRCCE_test_flag __attribute__((alias("RCCE_test_flag")));
