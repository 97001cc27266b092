/* Draws the Mandelbrot set with a kernel, one item for each pixel, and writes it as a PPM picture.
 * The work is uneven, so the schedule is dynamic.
 *
 * Usage: rccerun -nue CORES mandelbrot [WIDTH HEIGHT [STEPS [FILE]]] */
#include "escape.h"

#include <creekbed/kernel.h>
#include <errno.h>
#include <string.h>

#define MAX_SIDE  4096
#define MAX_STEPS 1000000

/* 0 unless the text is a number from 1 to `most`. */
static size_t parse_number(const char *text, long maximum)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    return *end == '\0' && value > 0 && value <= maximum ? (size_t)value : 0;
}

static int compute_intensity(unsigned steps, unsigned midpoint)
{
    return (int)(UINT8_MAX * steps / (steps + midpoint));
}

static int write_picture(const char *path, const struct view *view, const uint8_t *steps)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        return -1;
    fprintf(file, "P6\n%zu %zu\n255\n", view->width, view->height);
    for (size_t pixel = 0; pixel < view->width * view->height; pixel++) {
        putc(compute_intensity(steps[pixel], 40), file);
        putc(compute_intensity(steps[pixel], 16), file);
        putc(compute_intensity(steps[pixel], 6), file);
    }
    int failed = ferror(file);
    return fclose(file) != 0 || failed ? -1 : 0;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int is_root = RCCE_ue() == 0;
    struct view view = {argc > 2 ? parse_number(argv[1], MAX_SIDE) : 320,
                        argc > 2 ? parse_number(argv[2], MAX_SIDE) : 240,
                        argc > 3 ? parse_number(argv[3], MAX_STEPS) : 1000};
    const char *path = argc > 4 ? argv[4] : "mandelbrot.ppm";
    if (argc == 2 || argc > 5 || view.width == 0 || view.height == 0 || view.limit == 0) {
        if (is_root)
            fprintf(stderr,
                    "usage: mandelbrot [WIDTH HEIGHT [STEPS [FILE]]], with sides from 1 to %d and "
                    "1 to %d steps\n",
                    MAX_SIDE, MAX_STEPS);
        return 2;
    }

    size_t pixels = view.width * view.height;
    uint8_t *steps = is_root ? malloc(pixels) : NULL;
    if (is_root && steps == NULL) {
        fprintf(stderr, "mandelbrot: no memory for %zu pixels\n", pixels);
        return 1;
    }
    struct creek_kernel kernel = {.function = CREEK_KERNEL(compute_escape_time),
                                  .arguments = {CREEK_SCALAR(view), CREEK_OUT(steps)},
                                  .schedule = CREEK_DYNAMIC};
    double start = RCCE_wtime();
    creek_kernel_run(&kernel, pixels, &RCCE_COMM_WORLD);
    double seconds = RCCE_wtime() - start;
    RCCE_finalize();

    int failed = is_root && write_picture(path, &view, steps) != 0;
    if (failed)
        fprintf(stderr, "mandelbrot: cannot write %s: %s\n", path, strerror(errno));
    else if (is_root)
        printf("%s: %zu x %zu pixels on %d cores in %.3f ms\n", path, view.width, view.height,
               RCCE_num_ues(), seconds * 1e3);
    free(steps);
    return failed;
}
