/* Put and get. The usual case, whole lines to or from private memory, has a path of its own. */
#include "rcce/api/mpb_space.h"
#include "rcce/api/mpb_stores.h"

#include <iRCCE.h>

/* `named` is the side in the MPB of `ue`; `other` must be private memory, and not null. */
static inline bool is_fast_copy(t_vcharp named, t_vcharp other, int bytes, int ue)
{
    return __builtin_expect(creek_is_ue(ue) && (uintptr_t)other - 1 < CREEK_SHM_BASE - 1 &&
                                creek_is_in_space(named, (size_t)bytes),
                            1);
}

__attribute__((noinline)) static int copy_slow(t_vcharp target, t_vcharp source, int bytes, int ue,
                                               bool putting)
{
    t_vcharp *named = putting ? &target : &source;
    if (!creek_is_ue(ue))
        return creek_report_error(RCCE_ERROR_ID);
    if (bytes < 0)
        return creek_report_error(RCCE_ERROR_MESSAGE_LENGTH);
    *named = creek_is_in_space(*named, (size_t)bytes) ? creek_translate_address(ue, *named) : NULL;
    if (target == NULL || source == NULL)
        return creek_report_error(target == NULL ? RCCE_ERROR_TARGET : RCCE_ERROR_SOURCE);
    uintptr_t distance = (uintptr_t)target - (uintptr_t)source;
    if (distance < (size_t)bytes || -distance < (size_t)bytes)
        return creek_report_error(RCCE_ERROR_DATA_OVERLAP);
    creek_invalidate_mpb_lines();
    creek_copy_anywhere(target, source, (size_t)bytes);
    return RCCE_SUCCESS;
}

int RCCE_put(t_vcharp target, t_vcharp source, int bytes, int ue)
{
    if (((uintptr_t)target | (size_t)bytes) % CREEK_LINE_BYTES != 0 ||
        !is_fast_copy(target, source, bytes, ue))
        return copy_slow(target, source, bytes, ue, true);
    creek_put_lines(creek_translate_address(ue, target), source, (size_t)bytes);
    creek_invalidate_mpb_lines();
    return RCCE_SUCCESS;
}

int RCCE_get(t_vcharp target, t_vcharp source, int bytes, int ue)
{
    if ((size_t)bytes % CREEK_LINE_BYTES != 0 || !is_fast_copy(source, target, bytes, ue))
        return copy_slow(target, source, bytes, ue, false);
    source = creek_translate_address(ue, source);
    creek_invalidate_mpb_lines();
    creek_get_lines((void *)target, source, (size_t)bytes);
    return RCCE_SUCCESS;
}

typeof(RCCE_put) iRCCE_put __attribute__((alias("RCCE_put")));
typeof(RCCE_get) iRCCE_get __attribute__((alias("RCCE_get")));

int RCCE_put_char(t_vcharp target, t_vcharp source, int ue)
{
    if (!is_fast_copy(target, source, 1, ue))
        return copy_slow(target, source, 1, ue, true);
    target = creek_translate_address(ue, target);
    creek_push_partial_line();
    creek_signal_byte(target, *source);
    creek_invalidate_mpb_lines();
    return RCCE_SUCCESS;
}

int RCCE_get_char(t_vcharp target, t_vcharp source, int ue)
{
    if (!is_fast_copy(source, target, 1, ue))
        return copy_slow(target, source, 1, ue, false);
    source = creek_translate_address(ue, source);
    creek_invalidate_mpb_lines();
    *target = *source;
    return RCCE_SUCCESS;
}

/* RWTH's two calls take a length and move one byte. */
int RCCE_put_flag(t_vcharp target, t_vcharp source, int, int ue)
{
    return RCCE_put_char(target, source, ue);
}

int RCCE_get_flag(t_vcharp target, t_vcharp source, int, int ue)
{
    return RCCE_get_char(target, source, ue);
}
