/* Inverts the bits of N integers, half of them negative, as a kernel on all cores, and checks the
 * result against a sequential run.
 *
 * Usage: rccerun -nue CORES bitwise_not [N] */
#include <creekbed/kernel.h>

#define DEFAULT_COUNT 20
#define MAX_SHOWN     20

static void invert_bits(size_t gid, const int *in, int *out)
{
    out[gid] = ~in[gid];
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int is_root = RCCE_ue() == 0;
    char *end = NULL;
    long count = argc > 1 ? strtol(argv[1], &end, 10) : DEFAULT_COUNT;
    if (argc > 2 || count < 0 || (end != NULL && (end == argv[1] || *end != '\0'))) {
        if (is_root)
            fprintf(stderr, "usage: bitwise_not [N], where N is 0 or more\n");
        return 2;
    }

    /* Only the root has the arrays. */
    int *in = NULL;
    int *out = NULL;
    if (is_root && count > 0) {
        in = calloc((size_t)count, sizeof *in);
        out = calloc((size_t)count, sizeof *out);
        if (in == NULL || out == NULL) {
            fprintf(stderr, "bitwise_not: no memory for %s integers\n", argv[1]);
            exit(1);
        }
        for (long i = 0; i < count; i++)
            in[i] = (int)(i - count / 2);
    }

    struct creek_kernel kernel = {.function = CREEK_KERNEL(invert_bits),
                                  .arguments = {CREEK_IN(in), CREEK_OUT(out)}};
    int failed = creek_kernel_check(&kernel, (size_t)count, &RCCE_COMM_WORLD, 0);

    if (is_root) {
        for (long i = 0; i < count && i < MAX_SHOWN; i++)
            printf("~%d = %d\n", in[i], out[i]);
        printf("%ld integers on %d cores: %s the sequential run\n", count, RCCE_num_ues(),
               failed ? "different from" : "equal to");
    }
    free(in);
    free(out);
    RCCE_finalize();
    return failed;
}
