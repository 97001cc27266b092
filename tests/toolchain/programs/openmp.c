/* OpenMP's constructs with one thread, however many are requested. */
#include "tests/check.h"

#include <omp.h>

static int compute_fibonacci(int index)
{
    if (index < 2)
        return index;
    int first = 0, second = 0;
#pragma omp task shared(first)
    first = compute_fibonacci(index - 1);
#pragma omp task shared(second)
    second = compute_fibonacci(index - 2);
#pragma omp taskwait
    return first + second;
}

static void check_worksharing(void)
{
    int sum = 0, next_index = 0, section_count = 0;
    double atomic_sum = 0;
#pragma omp parallel num_threads(4)
    {
        CHECK(omp_get_num_threads() == 1 && omp_get_thread_num() == 0 && omp_get_level() == 1);
#pragma omp for schedule(dynamic, 3) reduction(+ : sum) ordered
        for (int i = 0; i < 10; i++) {
            sum += i;
#pragma omp atomic
            atomic_sum += i;
#pragma omp ordered
            CHECK_EQUAL(next_index++, i);
        }
#pragma omp sections
        {
#pragma omp critical
            section_count++;
#pragma omp section
            section_count++;
        }
#pragma omp barrier
#pragma omp single
        CHECK_EQUAL(compute_fibonacci(10), 55);
    }
    CHECK(sum == 45 && atomic_sum == 45 && section_count == 2);
}

static void check_target_runs_on_the_host(void)
{
    int values[4] = {0};
#pragma omp target teams distribute parallel for map(values)
    for (int i = 0; i < 4; i++)
        values[i] = i + omp_is_initial_device();
    CHECK(values[0] == 1 && values[3] == 4 && omp_get_num_devices() == 0);
}

static void check_locks(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nested;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nested);
    CHECK(omp_test_lock(&lock) && !omp_test_lock(&lock));
    omp_set_nest_lock(&nested);
    CHECK_EQUAL(omp_test_nest_lock(&nested), 2);
}

int main(void)
{
    double start = omp_get_wtime();
    CHECK(omp_get_num_procs() == 1 && omp_get_thread_limit() == 1);
    check_worksharing();
    check_target_runs_on_the_host();
    check_locks();
    CHECK(omp_get_wtime() > start);
    return 0;
}
