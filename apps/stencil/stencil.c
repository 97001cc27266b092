/* Heat spreading over a plate whose edges stay cold, by Jacobi steps. Each UE has a strip of rows,
 * and exchanges its outer rows with its neighbours before each step.
 *
 * The plate starts as one sine wave in each direction. A step only scales that shape, by a known
 * factor, so every point of the result is checked against a formula.
 *
 * Usage: rccerun -nue N stencil [STEPS] */
#include "../common/argument.h"

#include <iRCCE.h>
#include <math.h>

#define ROWS      8 /* per UE */
#define COLUMNS   64
#define TOLERANCE 1e-9

/* With a border: the plate's edge, or a neighbour's outer row. */
typedef double strip[ROWS + 2][COLUMNS + 2];

static double get_row_angle(void)
{
    return M_PI / (ROWS * RCCE_num_ues() + 1);
}

static const double column_angle = M_PI / (COLUMNS + 1);

static double get_initial_heat(int row, int column)
{
    return sin((RCCE_ue() * ROWS + row) * get_row_angle()) * sin(column * column_angle);
}

static void exchange_halos(strip heat)
{
    iRCCE_SEND_REQUEST sends[2];
    iRCCE_RECV_REQUEST receives[2];
    for (int below = 0; below < 2; below++) {
        int neighbour = RCCE_ue() + (below ? 1 : -1);
        if (neighbour < 0 || neighbour == RCCE_num_ues())
            continue;
        iRCCE_irecv((char *)heat[below ? ROWS + 1 : 0], sizeof *heat, neighbour, &receives[below]);
        iRCCE_isend((char *)heat[below ? ROWS : 1], sizeof *heat, neighbour, &sends[below]);
    }
    iRCCE_irecv_wait(NULL);
    iRCCE_isend_wait(NULL);
}

static void run_step(strip from, strip to)
{
    exchange_halos(from);
    for (int row = 1; row <= ROWS; row++)
        for (int column = 1; column <= COLUMNS; column++)
            to[row][column] = 0.25 * (from[row - 1][column] + from[row + 1][column] +
                                      from[row][column - 1] + from[row][column + 1]);
}

/* Over the whole plate, relative to its hottest point. */
static double find_largest_error(strip heat, long steps)
{
    double scale = pow((cos(get_row_angle()) + cos(column_angle)) / 2, steps);
    double largest = 0;
    for (int row = 1; row <= ROWS; row++) {
        for (int column = 1; column <= COLUMNS; column++) {
            double error = fabs(heat[row][column] / scale - get_initial_heat(row, column));
            if (error > largest || isnan(error))
                largest = error;
        }
    }
    RCCE_allreduce((char *)&largest, (char *)&largest, 1, RCCE_DOUBLE, RCCE_MAX, RCCE_COMM_WORLD);
    return largest;
}

int main(int argc, char **argv)
{
    static strip heat[2];
    RCCE_init(&argc, &argv);
    iRCCE_init();
    /* Beyond the limit, a plate of one strip cools below the range of a double. */
    long steps = read_argument(argc, argv, (struct argument){"stencil", "STEPS", 0, 20000, 100});
    for (int row = 1; row <= ROWS; row++)
        for (int column = 1; column <= COLUMNS; column++)
            heat[0][row][column] = get_initial_heat(row, column);

    RCCE_barrier(&RCCE_COMM_WORLD);
    double start = RCCE_wtime();
    for (long step = 0; step < steps; step++)
        run_step(heat[step % 2], heat[(step + 1) % 2]);
    double seconds = RCCE_wtime() - start;

    double error = find_largest_error(heat[steps % 2], steps);
    int correct = error <= TOLERANCE;
    if (RCCE_ue() == 0)
        printf("%d x %d points, %ld steps in %.6f s, largest error %.1e: %s\n",
               ROWS * RCCE_num_ues(), COLUMNS, steps, seconds, error,
               correct ? "correct" : "WRONG");
    RCCE_finalize();
    return !correct;
}
