/* Takes every power domain of the run through a range of frequencies, each at the lowest voltage
 * that allows it, and back to the chip's usual 1.1 V and the first frequency. At each it measures
 * the cores' cycle counters against the global clock. QEMU has no clocks to change.
 *
 * Usage: rccerun -nue N -machine model power [MILLISECONDS_AT_EACH] */
#include "../common/argument.h"

#include <creekbed/chip.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define FAST_MHZ 1600.0

static void check_status(int code)
{
    char text[RCCE_MAX_ERROR_STRING];
    int length;
    if (code == RCCE_SUCCESS)
        return;
    RCCE_error_string(code, text, &length);
    fprintf(stderr, "power: %s\n", text);
    exit(1);
}

/* Returns the voltage level. Only masters act; a barrier tells the others when it is done. */
static int set_power(int divider)
{
    RCCE_REQUEST request;
    int granted;
    int level;
    RCCE_barrier(&RCCE_P_COMM);
    check_status(RCCE_iset_power(divider, &request, &granted, &level));
    check_status(RCCE_wait_power(&request));
    RCCE_barrier(&RCCE_P_COMM);
    return level;
}

static double measure_mhz(long milliseconds)
{
    uint64_t first_cycle = creek_chip_cycles();
    uint64_t first_tick = creek_chip_timestamp();
    for (long elapsed = 0; elapsed < milliseconds; elapsed++)
        usleep(1000);
    double cycles = (double)(creek_chip_cycles() - first_cycle);
    double ticks = (double)(creek_chip_timestamp() - first_tick);
    return cycles / ticks * (CREEK_CHIP_TIMESTAMP_HZ / 1e6);
}

int main(int argc, char **argv)
{
    static const int dividers[] = {16, 8, 4, 3, 2};
    RCCE_init(&argc, &argv);
    long milliseconds =
        read_argument(argc, argv, (struct argument){"power", "MILLISECONDS_AT_EACH", 1, 60000, 1});
    int first_divider = (int)lround(FAST_MHZ / creek_chip_mhz());
    int has_clocks = strcmp(creek_chip_machine(), "qemu") != 0;

    int error_count = 0;
    for (size_t index = 0; index < sizeof dividers / sizeof *dividers; index++) {
        int level = set_power(dividers[index]);
        double expected = FAST_MHZ / dividers[index];
        double actual = has_clocks ? measure_mhz(milliseconds) : creek_chip_mhz();
        error_count += fabs(actual / expected - 1) > 0.01;
        if (RCCE_ue() == 0)
            printf("divider %2d, voltage level %d: %.0f MHz %s\n", dividers[index], level, actual,
                   has_clocks ? "measured" : "in the register");
    }

    /* The last divider needed the usual voltage, and this call keeps it. */
    int granted;
    RCCE_barrier(&RCCE_P_COMM);
    check_status(RCCE_set_frequency_divider(first_divider, &granted));
    RCCE_allreduce((char *)&error_count, (char *)&error_count, 1, RCCE_INT, RCCE_SUM,
                   RCCE_COMM_WORLD);
    if (RCCE_ue() == 0)
        puts(error_count == 0 ? "every core followed" : "some cores ran at the wrong frequency");
    RCCE_finalize();
    return error_count != 0;
}
