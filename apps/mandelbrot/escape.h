/* The Mandelbrot kernel. A pixel inside the set takes `limit` steps and most others a handful. */
#ifndef APPS_MANDELBROT_ESCAPE_H
#define APPS_MANDELBROT_ESCAPE_H

#include <stddef.h>
#include <stdint.h>

struct view {
    size_t width, height;
    size_t limit;
};

/* 0 for a pixel inside the set, else the steps in which it escapes, up to 255. */
static inline void compute_escape_time(size_t gid, const struct view *view, uint8_t *steps)
{
    size_t row = gid / view->width;
    size_t column = gid % view->width;
    double pixel = 3.0 / (double)view->width;
    double real = -2.2 + pixel * ((double)column + 0.5);
    double imaginary = pixel * ((double)row + 0.5 - (double)view->height / 2);
    double x = 0;
    double y = 0;
    for (size_t step = 1; step <= view->limit; step++) {
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
        if (x * x + y * y > 4) {
            steps[gid] = (uint8_t)(step < UINT8_MAX ? step : UINT8_MAX);
            return;
        }
    }
    steps[gid] = 0;
}

#endif
