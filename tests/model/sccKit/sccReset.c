/* sccReset -g, -s, or -p|-r [CORE | FIRST..LAST]... Cores are released one by one.
 * -g restores the tile registers and frees the locks. It leaves MPBs, LUTs and counters alone. */
#include "tests/model/sccKit/kit.h"

#include <glib.h>
#include <stdio.h>

enum { BETWEEN_RELEASES_NANOSECONDS = 50000, CLOCK_FIELDS = 0x3FFFF00 };

static uint64_t parse_cores(char **arguments)
{
    uint64_t set = *arguments ? 0 : ALL_CORES;
    for (; *arguments; arguments++) {
        g_auto(GStrv) ends = g_strsplit(*arguments, "..", 2);
        uint64_t first = kit_parse_number(ends[0]);
        uint64_t last = ends[1] ? kit_parse_number(ends[1]) : first;
        if (first > last || last >= CORES)
            kit_fail("'%s' is not a core or a range of cores", *arguments);
        set |= BIT(last + 1) - BIT(first);
    }
    return set;
}

/* The original copies the clocks from JTAG. The model's preset is in the environment instead. */
static void reset_all(void)
{
    board_send_request((struct scc_request){.command = SCC_PULL, .argument = ALL_CORES}, NULL);
    uint32_t clocks = (uint32_t)kit_parse_number(g_getenv(CLOCKS_VARIABLE)) & CLOCK_FIELDS;
    const uint32_t values[][2] = {{0x10, 0x348DF8}, {0x18, 0x348DF8}, {0x20, 0x6CF},
                                  {0x28, 0x6CF},    {0x40, 0},        {GCBCFG, clocks | 0xFF},
                                  {LOCK0, 1},       {LOCK1, 1}};
    for (unsigned tile = 0; tile < TILES; tile++)
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
            board_write_register(get_tile_route(tile), values[i][0], values[i][1]);
}

static void print_status(void)
{
    printf("INFO: in reset:");
    for (unsigned core = 0; core < CORES; core++)
        if (board_read_register(get_tile_route(core / 2), GCBCFG) >> core % 2 & 1)
            printf(" %u", core);
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc == 2 && is_option(argv[1], "-g", "--global")) {
        reset_all();
    } else if (argc == 2 && is_option(argv[1], "-s", "--status")) {
        print_status();
    } else if (is_option(argv[1], "-p", "--pull")) {
        board_send_request(
            (struct scc_request){.command = SCC_PULL, .argument = parse_cores(argv + 2)}, NULL);
    } else if (is_option(argv[1], "-r", "--release")) {
        for (uint64_t left = parse_cores(argv + 2); left;) {
            uint64_t core = BIT(pop_lowest_bit(&left));
            board_send_request((struct scc_request){.command = SCC_RELEASE, .argument = core},
                               NULL);
            board_run(BETWEEN_RELEASES_NANOSECONDS);
        }
    } else {
        kit_fail("give one of -g, -s, -p and -r");
    }
    return 0;
}
