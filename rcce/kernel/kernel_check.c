/* The checking form: the root first runs the whole loop on copies, then compares. */
#include "rcce/kernel/kernel.h"

#include "arch/machine.h"
#include "libc_glue/host/recorder.h"
#include "rcce/core/call.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { X87_BYTES = 10, SHOWN_BYTES = 16, TEXT_BYTES = 2 * SHOWN_BYTES + 32 };

/* A number, and the <float.h> limits of its type. */
struct floating {
    long double value, minimum, epsilon;
    int digits;
};

static struct floating load_floating(const void *data, size_t size)
{
    if (size == sizeof(float))
        return (struct floating){*(const float *)data, FLT_MIN, FLT_EPSILON, FLT_DECIMAL_DIG};
    if (size == sizeof(double))
        return (struct floating){*(const double *)data, DBL_MIN, DBL_EPSILON, DBL_DECIMAL_DIG};
    return (struct floating){*(const long double *)data, LDBL_MIN, LDBL_EPSILON, LDBL_DECIMAL_DIG};
}

/* Each step of the exponent spans 1 / epsilon ulps. Exponents and significands are subtracted
 * separately, which keeps a small distance exact. */
static bool is_near(struct floating a, struct floating b, unsigned long ulps)
{
    if (!isfinite(a.value) || !isfinite(b.value))
        return isnan(a.value) && isnan(b.value);
    int a_exponent = ilogbl(fmaxl(fabsl(a.value), a.minimum));
    int b_exponent = ilogbl(fmaxl(fabsl(b.value), b.minimum));
    long double steps = copysignl(a_exponent - ilogbl(a.minimum), a.value) -
                        copysignl(b_exponent - ilogbl(b.minimum), b.value);
    long double fraction = scalbnl(a.value, -a_exponent) - scalbnl(b.value, -b_exponent);
    return fabsl(steps + fraction) <= ulps * a.epsilon;
}

static bool are_elements_equal(const struct creek_kernel_argument *argument, const char *a,
                               const char *b, unsigned long ulps)
{
    size_t size = argument->element_bytes;
    if (argument->type != CREEK_TYPE_FLOATING)
        return memcmp(a, b, size) == 0;
    return memcmp(a, b, MIN(size, X87_BYTES)) == 0 ||
           (ulps != 0 && is_near(load_floating(a, size), load_floating(b, size), ulps));
}

/* An opaque element is shown in hexadecimal, from the first word in which it differs. */
static void format_bytes(char *text, const char *value, const char *other, size_t size)
{
    size_t start = 0;
    while (value[start] == other[start])
        start++;
    start = size <= SHOWN_BYTES ? 0 : start - start % sizeof(uint32_t);
    for (size_t offset = start; offset < size && offset < start + SHOWN_BYTES; offset++)
        text += sprintf(text, "%02x", (uint8_t)value[offset]);
    sprintf(text, " (bytes from %zu)", start);
}

static void format_element(char *text, const struct creek_kernel_argument *argument,
                           const char *value, const char *other)
{
    if (argument->type == CREEK_TYPE_OPAQUE) {
        format_bytes(text, value, other, argument->element_bytes);
    } else if (argument->type == CREEK_TYPE_FLOATING) {
        struct floating number = load_floating(value, argument->element_bytes);
        sprintf(text, "%.*Lg", number.digits, number.value);
    } else {
        sprintf(text, argument->type == CREEK_TYPE_SIGNED ? "%lld" : "%llu",
                creek_kernel_widen_integer(argument, value));
    }
}

static void report_difference(const struct creek_dispatch *dispatch, int index, const char *copy,
                              size_t offset)
{
    const struct creek_kernel_argument *argument = &dispatch->kernel->arguments[index];
    const char *own = (const char *)argument->data + offset;
    size_t element = offset / argument->element_bytes;
    char actual_text[TEXT_BYTES];
    char sequential_text[TEXT_BYTES];
    format_element(actual_text, argument, own, copy + offset);
    format_element(sequential_text, argument, copy + offset, own);
    if (argument->role == CREEK_ROLE_REDUCTION) {
        fprintf(stderr, "creek_kernel_check: the reduction %s is %s, but %s when run in sequence\n",
                argument->name, actual_text, sequential_text);
    } else if (creek_is_item_output(argument->role)) {
        size_t item = offset / dispatch->bytes[index];
        int ue = dispatch->item_owners[item];
        fprintf(stderr,
                "creek_kernel_check: %s[%zu] is %s from item %zu on UE %d (core %d), but %s when "
                "run in sequence\n",
                argument->name, element, actual_text, item, ue, creek_boot.core_of_ue[ue],
                sequential_text);
    } else {
        fprintf(stderr, "creek_kernel_check: the kernel changes its input %s[%zu] from %s to %s\n",
                argument->name, element, actual_text, sequential_text);
    }
}

/* Compares the outputs, or the inputs if `outputs` is false. Reports and returns a difference. */
static bool compare_arguments(const struct creek_dispatch *dispatch, char *const *copies,
                              bool outputs, unsigned long ulps)
{
    for (int index = 0; index < dispatch->count; index++) {
        const struct creek_kernel_argument *argument = &dispatch->kernel->arguments[index];
        size_t total = creek_is_written(argument->role) == outputs
                           ? creek_get_argument_bytes(dispatch, index)
                           : 0;
        for (size_t offset = 0; offset < total; offset += argument->element_bytes)
            if (!are_elements_equal(argument, (char *)argument->data + offset,
                                    copies[index] + offset, ulps)) {
                report_difference(dispatch, index, copies[index], offset);
                return true;
            }
    }
    return false;
}

/* Returns whether anything differed. */
static bool run_and_compare(struct creek_dispatch *dispatch, unsigned long ulps)
{
    char *copies[CREEK_KERNEL_MAX_ARGUMENTS] = {NULL};
    for (int index = 0; index < dispatch->count; index++) {
        const struct creek_kernel_argument *argument = &dispatch->kernel->arguments[index];
        size_t total = creek_get_argument_bytes(dispatch, index);
        copies[index] = creek_kernel_allocate(total, argument->name);
        if (argument->role == CREEK_ROLE_OUT)
            creek_kernel_fill(copies[index], 0, total);
        else
            memcpy(copies[index], argument->data, total);
    }
    const char *call = creek_core.call;
    creek_record_begin("sequential run");
    creek_kernel_call_items(dispatch, copies, 0, dispatch->items, false);
    creek_record_end();
    creek_core.call = call;

    bool failed = compare_arguments(dispatch, copies, false, 0);
    creek_run_dispatch(dispatch);
    failed = failed || compare_arguments(dispatch, copies, true, ulps);
    for (int index = 0; index < dispatch->count; index++)
        free(copies[index]);
    return failed;
}

int creek_kernel_check(const struct creek_kernel *kernel, size_t items, const RCCE_COMM *comm,
                       unsigned long ulps)
{
    creek_enter_call(__func__);
    struct creek_dispatch dispatch;
    creek_init_dispatch(&dispatch, kernel, items, comm);
    dispatch.item_owners = creek_kernel_allocate(dispatch.items, "the items' owners");
    creek_kernel_fill(dispatch.item_owners, 0, dispatch.items);
    int failed = 0;
    if (dispatch.is_root)
        failed = run_and_compare(&dispatch, ulps);
    else
        creek_run_dispatch(&dispatch);
    free(dispatch.item_owners);
    creek_broadcast(&dispatch.group, &failed, sizeof failed, kernel->root);
    return failed;
}
