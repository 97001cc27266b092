/* Work for tests/model/speed: core 0 does what the last argument names while the rest wait. */
#include <RCCE.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS = 40000, SORTS = 4, SIDE = 64, PRODUCTS = 30 };

static int compare_ints(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

static void sort_numbers(void)
{
    static int numbers[NUMBERS];
    for (int round = 0; round < SORTS; round++) {
        for (int i = 0; i < NUMBERS; i++)
            numbers[i] = rand();
        qsort(numbers, NUMBERS, sizeof *numbers, compare_ints);
    }
}

static void multiply_matrices(void)
{
    static volatile double a[SIDE][SIDE], product[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i / SIDE][i % SIDE] = 0.1 * i;
    for (int i = 0; i < PRODUCTS * SIDE * SIDE; i++) {
        int row = i / SIDE % SIDE;
        double sum = 0;
        for (int k = 0; k < SIDE; k++)
            sum += a[row][k] * a[k][i % SIDE];
        product[row][i % SIDE] += sum;
    }
}

#ifdef BSS_MIB
char buffer[BSS_MIB << 20];
#endif

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    if (RCCE_ue() == 0 && strcmp(argv[argc - 1], "sort") == 0)
        sort_numbers();
    if (RCCE_ue() == 0 && strcmp(argv[argc - 1], "multiply") == 0)
        multiply_matrices();
    RCCE_barrier(&RCCE_COMM_WORLD);
    return RCCE_finalize();
}
