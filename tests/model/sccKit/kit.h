/* Mocks of the commands of sccKit 1.4.2, with their syntax, limits and traps.
 *
 *   with-board [OPTION]... -- COMMAND [ARGUMENT]...
 *
 * powers on one modelled board with sccmodel's options, and runs COMMAND with the mocks first
 * on PATH. Nothing clears the board between their calls. It runs for a millisecond at each call,
 * and is paused otherwise. As with the driver, only one process can use it at a time: each
 * takes an exclusive flock on the directory of $SCCKIT_BOARD. The status is COMMAND's, or
 * sccmodel's if that is 0. */
#ifndef TESTS_MODEL_SCCKIT_KIT_H
#define TESTS_MODEL_SCCKIT_KIT_H

#include "tools/sccmodel/chip.h"
#include "tools/sccmodel/control.h"

#include <stddef.h>
#include <sys/un.h>

#define BOARD_VARIABLE  "SCCKIT_BOARD"
#define CLOCKS_VARIABLE "SCCKIT_CLOCKS" /* GCBCFG at power-on */

enum { GCBCFG = 0x80, LOCK0 = 0x200, LOCK1 = 0x400, LUT0 = 0x800, LAST_REGISTER = 0x1800 };

/* Prints "ERROR: ..." and exits as the kit does after a bad argument. */
[[noreturn]] void kit_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool is_option(const char *argument, const char *short_name, const char *long_name);

/* The kit reads a number as decimal if it can, and otherwise as hex. */
uint64_t kit_parse_number(const char *text);

struct location {
    unsigned route, port;
    uint64_t address;
};

/* Parses "-d|-m|-c ROUTE ADDRESS" or "-s ADDRESS". Returns how many arguments that took, or 0. */
int kit_parse_location(char **arguments, struct location *location);
bool is_register(const struct location *location);

struct sockaddr_un board_get_address(void);
void board_disconnect(void);
struct scc_reply board_send_request(struct scc_request request, void *payload);
void board_run(uint64_t nanoseconds);

/* These return whether anything is there. */
bool board_read(struct location location, void *data, size_t bytes);
bool board_write(struct location location, void *data, size_t bytes);

void board_write_register(unsigned route, unsigned offset, uint32_t value);
uint32_t board_read_register(unsigned route, unsigned offset);

#endif
