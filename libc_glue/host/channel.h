/* The core's end of the host channel; abi/host_channel.h has the protocol. */
#ifndef LIBC_GLUE_CHANNEL_H
#define LIBC_GLUE_CHANNEL_H

#include "abi/host_channel.h"

#include <stddef.h>
#include <stdint.h>

#define CREEK_REQUEST_MAX_OPERAND_BYTES (CREEK_RECORD_MAX_BYTES - sizeof(struct creek_host_request))

void creek_channel_open(void);

/* Sends a record whose payload is `head`, a multiple of 4 bytes long, and then `data`. */
void creek_channel_send(enum creek_record_kind kind, const void *head, size_t head_bytes,
                        const void *data, size_t data_bytes);

/* For a crash report: drops the record that a fault or an NMI has interrupted, if there is one. */
void creek_channel_discard_pending_record(void);

/* Whether the launcher has asked this core to report its registers and halt. */
bool creek_channel_is_stop_requested(void);

/* Sends `data` for the write request that follows, without waiting for a reply. */
void creek_channel_send_data(const void *data, size_t bytes);

/* Numbers `request`, sends it and waits for the reply. Returns its result, or -1 with errno. */
int creek_channel_request(struct creek_host_request *request, const void *operands, size_t bytes);

/* Copies the first `bytes` of the last reply's data to `data`. */
void creek_channel_read_reply(void *data, size_t bytes);

/* If no launcher reads the channel, writes `text` to the serial port, which sccGui shows. */
void creek_echo_without_host(const char *text, size_t bytes);

/* Makes the text in stdout's buffer available to the launcher, in case this core never flushes it,
 * and ends the launcher's wait for the rest of an unfinished line. Defined in console.c. */
void creek_publish_unflushed_output(void);

#endif
