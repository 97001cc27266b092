/* MPI_Dims_create: the factors that lie closest together. */
#include "rcce/mpi/call.h"

#include <limits.h>
#include <string.h>

/* No int has more prime factors, or more divisors. */
#define MAX_FACTORS  31
#define MAX_DIVISORS 1600

struct search {
    int factor_count;
    int divisor_count;
    int divisors[MAX_DIVISORS];                /* ascending */
    int trial[MAX_FACTORS], best[MAX_FACTORS]; /* descending */
    int best_spread;
};

static void list_divisors(struct search *search, int number)
{
    int count = 0;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[count++] = divisor;
    for (int i = count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[count++] = number / search->divisors[i];
    search->divisor_count = count;
}

static bool is_power_at_least(int base, int exponent, int target)
{
    int64_t power = 1;
    for (; exponent > 0 && power < target; exponent--)
        power *= base;
    return power >= target;
}

/* Tries all ways to split `quotient` among the factors from `index` on, the most balanced first. */
static void search_factors(struct search *search, int index, int quotient)
{
    if (index == search->factor_count) {
        int spread = search->trial[0] - search->trial[index - 1];
        if (spread < search->best_spread) {
            search->best_spread = spread;
            for (int i = 0; i < index; i++)
                search->best[i] = search->trial[i];
        }
        return;
    }
    int remaining_count = search->factor_count - index;
    int maximum = index == 0 ? quotient : search->trial[index - 1];
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= maximum; i++) {
        int factor = search->divisors[i];
        if (quotient % factor != 0 || !is_power_at_least(factor, remaining_count, quotient))
            continue;
        search->trial[index] = factor;
        /* To improve on the best, each factor after this one must be at least `minimum`. */
        int minimum = search->trial[0] - search->best_spread + 1;
        if (remaining_count > 1 && minimum > 0 &&
            is_power_at_least(minimum, remaining_count - 1, quotient / factor + 1))
            return;
        search_factors(search, index + 1, quotient / factor);
    }
}

MPI_CALL(MPI_Dims_create, int nnodes, int ndims, int dims[])
{
    ENTER();
    REQUIRE(nnodes > 0, MPI_ERR_ARG, "a grid cannot have %d nodes", nnodes);
    REQUIRE_NOT_NEGATIVE(ndims, MPI_ERR_DIMS);
    REQUIRE_ARRAY(dims, ndims);
    int quotient = nnodes;
    int unset_count = 0;
    for (int i = 0; i < ndims; i++) {
        REQUIRE_NOT_NEGATIVE(dims[i], MPI_ERR_DIMS);
        if (dims[i] == 0)
            unset_count++;
        else
            quotient = quotient % dims[i] == 0 ? quotient / dims[i] : 0;
    }
    REQUIRE(unset_count == 0 ? quotient == 1 : quotient != 0, MPI_ERR_DIMS,
            "the given dimensions do not make a grid of %d nodes", nnodes);
    if (unset_count == 0)
        return MPI_SUCCESS;

    struct search search; /* `divisors` is not cleared, since most of it stays unused */
    search.factor_count = unset_count < MAX_FACTORS ? unset_count : MAX_FACTORS;
    search.best_spread = INT_MAX;
    memset(search.best, 0, sizeof search.best);
    list_divisors(&search, quotient);
    search_factors(&search, 0, quotient);
    for (int i = 0, next = 0; i < ndims; i++)
        if (dims[i] == 0)
            dims[i] = next < search.factor_count ? search.best[next++] : 1;
    return MPI_SUCCESS;
}
