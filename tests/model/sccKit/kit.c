#include "tests/model/sccKit/kit.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CALL_NANOSECONDS = 1000000, FPGA_ROUTE = 0x03, USAGE_STATUS = 255 };
#define FPGA_BASE BIT(32)

[[noreturn]] void kit_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("ERROR: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(USAGE_STATUS);
}

bool is_option(const char *argument, const char *short_name, const char *long_name)
{
    return !g_strcmp0(argument, short_name) || !g_strcmp0(argument, long_name);
}

uint64_t kit_parse_number(const char *text)
{
    guint64 number = 0;
    if (!text)
        kit_fail("a number is missing");
    const char *digits = g_str_has_prefix(text, "0x") ? text + 2 : text;
    if (!g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &number, NULL) &&
        !g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, &number, NULL))
        kit_fail("'%s' is not a number", text);
    return number;
}

static uint64_t parse_register_offset(const char *text)
{
    static const struct {
        const char *name;
        unsigned offset;
    } registers[] = {{"GLCFG0", 0x10},    {"GLCFG1", 0x18}, {"L2CFG0", 0x20},
                     {"L2CFG1", 0x28},    {"SENSOR", 0x40}, {"GCBCFG", GCBCFG},
                     {"MYTILEID", 0x100}, {"LOCK0", LOCK0}, {"LOCK1", LOCK1}};
    for (size_t i = 0; text && i < G_N_ELEMENTS(registers); i++)
        if (!g_ascii_strcasecmp(text, registers[i].name))
            return registers[i].offset;
    uint64_t offset = kit_parse_number(text);
    if (offset > LAST_REGISTER)
        kit_fail("a tile has no register at %s", text);
    return offset;
}

int kit_parse_location(char **arguments, struct location *location)
{
    bool dram = is_option(arguments[0], "-d", "--ddr3");
    bool mpb = is_option(arguments[0], "-m", "--mpb");
    bool fpga = is_option(arguments[0], "-s", "--sif");
    if (!dram && !mpb && !fpga && !is_option(arguments[0], "-c", "--crb"))
        return 0;
    if (location->port)
        kit_fail("-s, -d, -m and -c exclude each other");
    if (fpga) {
        *location = (struct location){FPGA_ROUTE, SCC_PORT_SOUTH,
                                      FPGA_BASE + kit_parse_number(arguments[1])};
        return 2;
    }

    uint64_t route = kit_parse_number(arguments[1]);
    unsigned controller = (route & 0x20 ? 2U : 0U) + (route % 16 != 0);
    if (dram ? route != get_controller_route(controller)
             : route % 16 >= MESH_COLUMNS || route / 16 >= MESH_ROWS)
        kit_fail("%s is not a valid route", arguments[1]);
    if (dram || mpb)
        *location =
            (struct location){(unsigned)route, mpb ? SCC_PORT_MPB : get_controller_port(controller),
                              kit_parse_number(arguments[2])};
    else
        *location = (struct location){(unsigned)route, SCC_PORT_REGISTERS,
                                      parse_register_offset(arguments[2])};
    return 3;
}

bool is_register(const struct location *location)
{
    return location->port == SCC_PORT_REGISTERS || location->port == SCC_PORT_SOUTH;
}

struct sockaddr_un board_get_address(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv(BOARD_VARIABLE);
    if (!path ||
        g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        kit_fail("no board is connected: run this under with-board");
    return address;
}

static int board = -1;
static int device_lock = -1;

void board_disconnect(void)
{
    close(board);
    close(device_lock);
    board = -1;
}

static struct scc_reply exchange_messages(struct scc_request request, void *payload)
{
    struct scc_reply reply;
    struct iovec parts[] = {{&request, sizeof request},
                            {payload, request.command == SCC_READ ? 0 : request.bytes}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)};
    if (sendmsg(board, &message, MSG_NOSIGNAL) < 0 ||
        recv(board, &reply, sizeof reply, MSG_WAITALL) != sizeof reply ||
        (reply.bytes && recv(board, payload, reply.bytes, MSG_WAITALL) != reply.bytes))
        kit_fail("the board does not reply");
    return reply;
}

struct scc_reply board_send_request(struct scc_request request, void *payload)
{
    if (board < 0) {
        struct sockaddr_un address = board_get_address();
        g_autofree char *directory = g_path_get_dirname(address.sun_path);
        device_lock = open(directory, O_RDONLY | O_CLOEXEC);
        if (flock(device_lock, LOCK_EX | LOCK_NB) != 0)
            kit_fail("Unable to connect to PCIe driver...");
        board = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (board < 0 || connect(board, (struct sockaddr *)&address, sizeof address))
            kit_fail("cannot connect to the board");
        exchange_messages((struct scc_request){.command = SCC_RUN, .argument = CALL_NANOSECONDS},
                          NULL);
    }
    return exchange_messages(request, payload);
}

void board_run(uint64_t nanoseconds)
{
    board_send_request((struct scc_request){.command = SCC_RUN, .argument = nanoseconds}, NULL);
}

static bool transfer_bytes(enum scc_command command, struct location location, char *data,
                           size_t bytes)
{
    for (size_t done = 0; done < bytes; done += SCC_CONTROL_MAX_BYTES) {
        uint32_t part = (uint32_t)MIN(bytes - done, SCC_CONTROL_MAX_BYTES);
        struct scc_request request = {location.address + done, command, part, location.route,
                                      location.port};
        if (board_send_request(request, data + done).status != SCC_OK)
            return false;
    }
    return true;
}

bool board_read(struct location location, void *data, size_t bytes)
{
    return transfer_bytes(SCC_READ, location, data, bytes);
}

bool board_write(struct location location, void *data, size_t bytes)
{
    return transfer_bytes(SCC_WRITE, location, data, bytes);
}

void board_write_register(unsigned route, unsigned offset, uint32_t value)
{
    if (!board_write((struct location){route, SCC_PORT_REGISTERS, offset}, &value, sizeof value))
        kit_fail("cannot write register 0x%x of tile 0x%02x", offset, route);
}

uint32_t board_read_register(unsigned route, unsigned offset)
{
    uint32_t value = 0;
    if (!board_read((struct location){route, SCC_PORT_REGISTERS, offset}, &value, sizeof value))
        kit_fail("cannot read register 0x%x of tile 0x%02x", offset, route);
    return value;
}
