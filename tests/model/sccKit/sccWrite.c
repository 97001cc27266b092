/* sccWrite -d|-m ROUTE ADDRESS VALUE: 64 bits, at a multiple of 16.
 * sccWrite -c ROUTE REGISTER VALUE, or -s ADDRESS VALUE: 32 bits, at a multiple of 8.
 * Like the original, it ignores other arguments, and exits with 0 if the write itself fails. */
#include "tests/model/sccKit/kit.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct location location = {0};
    uint64_t value = 0;
    for (int index = 1; index < argc; index++) {
        int consumed = kit_parse_location(argv + index, &location);
        index += consumed;
        if (consumed)
            value = kit_parse_number(argv[index]);
    }
    if (!location.port)
        kit_fail("say what to write");
    if (location.address % (is_register(&location) ? 8 : 16))
        kit_fail("the address is not aligned");
    if (is_register(&location) && value > UINT32_MAX)
        kit_fail("the value has more than 32 bits");
    bool written = board_write(location, &value, is_register(&location) ? 4 : 8);
    puts(written ? "INFO: written" : "ERROR: the write failed");
    return 0;
}
