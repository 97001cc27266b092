/* A stream's receiver that finds a stale flag invalidates, which hides all other stale lines of the
 * last pass. So here an interrupt handler keeps evicting the lines with the flags, and only those.
 */
#include "rcce/transport/transport.h"
#include "tests/pattern.h"

#include <RCCE.h>
#include <creekbed/chip.h>

#define L1_WAY_BYTES             4096
#define SMALL_CHUNK_STREAM_BYTES 14000

static char data[40000];
static struct creek_line conflicting_lines[8 * L1_WAY_BYTES / CREEK_LINE_BYTES]
    __attribute__((aligned(L1_WAY_BYTES)));

static void evict_flags(void)
{
    for (size_t line = (creek_layout.pool + CREEK_SMALL_CHUNK_LINES - 1) % CREEK_SMALL_CHUNK_LINES;
         line < COUNT_OF(conflicting_lines); line += CREEK_SMALL_CHUNK_LINES)
        creek_prefetch(&conflicting_lines[line]);
}

static void pass_message(size_t bytes)
{
    if (RCCE_ue() == 0) {
        fill_pattern(data, bytes, bytes);
        CHECK_EQUAL(RCCE_send(data, bytes, 1), RCCE_SUCCESS);
    } else {
        CHECK_EQUAL(creek_chip_set_timer(25, evict_flags), 0);
        CHECK_EQUAL(RCCE_recv(data, bytes, 0), RCCE_SUCCESS);
        CHECK_EQUAL(creek_chip_set_timer(0, NULL), 0);
        check_pattern(data, bytes, bytes);
    }
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    pass_message(sizeof data);
    pass_message(SMALL_CHUNK_STREAM_BYTES);
    return RCCE_finalize();
}
