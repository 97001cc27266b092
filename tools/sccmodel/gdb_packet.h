/* The packet layer of gdb's remote serial protocol. */
#ifndef SCCMODEL_GDB_PACKET_H
#define SCCMODEL_GDB_PACKET_H

#include <glib.h>
#include <stdint.h>

enum { GDB_MAX_PACKET_BYTES = 0x4000 };

enum gdb_input { GDB_NOTHING, GDB_PACKET, GDB_INTERRUPT, GDB_CLOSED };

void gdb_set_socket(int descriptor);

/* Waits up to `timeout_ms` for input. A packet's payload replaces the contents of `packet`. */
enum gdb_input gdb_receive(GString *packet, int timeout_ms);
void gdb_send(const char *payload);

void gdb_append_hex(GString *text, const void *data, size_t bytes);

/* Returns false unless `text` starts with `bytes` pairs of hex digits. */
bool gdb_parse_hex(const char *text, void *data, size_t bytes);

/* Parses the hex number at `*text`, and advances past it and the separator that follows. */
uint32_t gdb_parse_number(const char **text);

#endif
