/* After the gdb manual's appendix "GDB Remote Serial Protocol". The socket is reliable, so
 * checksums are not verified and nothing is retransmitted. */
#include "tools/sccmodel/gdb_packet.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { INTERRUPT_BYTE = 0x03, END_OF_INPUT = -1 };

static int connection;

void gdb_set_socket(int descriptor)
{
    connection = descriptor;
}

static int read_byte(void)
{
    uint8_t byte = 0;
    return recv(connection, &byte, 1, 0) == 1 ? byte : END_OF_INPUT;
}

static enum gdb_input read_payload(GString *packet)
{
    g_string_truncate(packet, 0);
    for (int byte; (byte = read_byte()) != '#'; g_string_append_c(packet, (char)byte))
        if (byte == END_OF_INPUT || packet->len == GDB_MAX_PACKET_BYTES)
            return GDB_CLOSED;
    char checksum[2];
    recv(connection, checksum, sizeof checksum, MSG_WAITALL);
    send(connection, "+", 1, MSG_NOSIGNAL);
    return GDB_PACKET;
}

enum gdb_input gdb_receive(GString *packet, int timeout_ms)
{
    while (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, timeout_ms) > 0) {
        int byte = read_byte();
        if (byte == END_OF_INPUT)
            return GDB_CLOSED;
        if (byte == INTERRUPT_BYTE)
            return GDB_INTERRUPT;
        if (byte == '$')
            return read_payload(packet);
    }
    return GDB_NOTHING;
}

void gdb_send(const char *payload)
{
    unsigned checksum = 0;
    for (const char *character = payload; *character; character++)
        checksum += (uint8_t)*character;
    g_autoptr(GString) packet = g_string_new(NULL);
    g_string_printf(packet, "$%s#%02x", payload, checksum % 256);
    send(connection, packet->str, packet->len, MSG_NOSIGNAL);
}

void gdb_append_hex(GString *text, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        g_string_append_printf(text, "%02x", ((const uint8_t *)data)[i]);
}

bool gdb_parse_hex(const char *text, void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++, text += 2) {
        if (!g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]))
            return false;
        ((uint8_t *)data)[i] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
    }
    return true;
}

uint32_t gdb_parse_number(const char **text)
{
    char *end = NULL;
    uint32_t number = (uint32_t)strtoll(*text, &end, 16);
    *text = end + (*end != '\0');
    return number;
}
