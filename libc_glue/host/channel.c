#include "libc_glue/host/channel.h"

#include "arch/interrupts.h"
#include "arch/machine.h"
#include "arch/p54c/control.h"
#include "arch/p54c/cpu.h"
#include "libc_glue/host/host.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { WORD_BYTES = sizeof(uint32_t), SERIAL_PORT = 0x3F8, RECORD_PARTS = 3 };
/* Bounds the time for which interrupts are blocked: an uncached store takes about 100 cycles. */
enum { SECTION_WORDS = 48 };

static volatile struct creek_core_status *status;
static volatile struct creek_mailbox *mailbox;
static volatile uint32_t *ring;

static bool has_host(void)
{
    return !(creek_boot.flags & CREEK_BOOT_NO_HOST);
}

void creek_channel_open(void)
{
    volatile struct creek_channel *channel = (volatile struct creek_channel *)CREEK_CHANNEL_BASE;
    status = &channel->status[creek_my_ue];
    mailbox = &channel->mailbox[creek_my_ue];
    ring = (volatile uint32_t *)channel->ring[creek_my_ue];

    status->run_id = ~creek_boot.run_id;
    for (size_t i = 1; i < sizeof *status / WORD_BYTES; i++)
        ((volatile uint32_t *)status)[i] = 0;
    mailbox->ring_read.low = 0;
    mailbox->reply.low = 0;
    mailbox->stop.low = 0;
    status->run_id = creek_boot.run_id;
}

/* The record that is being copied to the ring. It is shared state, so that an interrupt handler
 * that writes to the console can first complete the record that it interrupted. */
static struct {
    struct creek_record header;
    struct part {
        const char *data;
        size_t bytes;
    } parts[RECORD_PARTS];
    size_t remaining_parts;
    uint32_t position; /* in the ring; equal to committed_bytes between records */
} pending;

static uint32_t committed_bytes;

/* Copies up to SECTION_WORDS of the pending record, and commits it once it is complete. It stores
 * whole words, since an uncached store's cost does not depend on its width. */
static void copy_section(void)
{
    for (int count = 0; pending.remaining_parts > 0; pending.remaining_parts--) {
        struct part *part = &pending.parts[RECORD_PARTS - pending.remaining_parts];
        size_t bytes = MIN(part->bytes, (size_t)(SECTION_WORDS - count) * WORD_BYTES);
        const char *data = part->data;
        uint32_t position = pending.position;
        for (size_t done = 0; done < bytes; done += WORD_BYTES, position += WORD_BYTES, count++) {
            uint32_t word = 0;
            if (bytes - done >= WORD_BYTES)
                memcpy(&word, data + done, WORD_BYTES);
            else
                memcpy(&word, data + done, bytes - done);
            ring[position % CREEK_RING_BYTES / WORD_BYTES] = word;
        }
        pending.position = position;
        if (bytes < part->bytes) {
            *part = (struct part){data + bytes, part->bytes - bytes};
            return;
        }
    }
    status->ring_written = committed_bytes = pending.position;
}

static bool has_space(size_t payload_bytes)
{
    static uint32_t known_read;
    uint32_t end = committed_bytes + sizeof pending.header + payload_bytes;
    if (!has_host() || end - known_read <= CREEK_RING_BYTES - WORD_BYTES)
        return true;
    creek_relax();
    known_read = mailbox->ring_read.low;
    return false;
}

void creek_channel_send(enum creek_record_kind kind, const void *head, size_t head_bytes,
                        const void *data, size_t data_bytes)
{
    for (bool is_started = false, is_done = false; !is_done;) {
        uint32_t flags = creek_block_interrupts();
        if (!is_started && pending.remaining_parts == 0 && has_space(head_bytes + data_bytes)) {
            pending.header = (struct creek_record){
                (uint16_t)kind, (uint16_t)(head_bytes + data_bytes), creek_read_timestamp()};
            pending.parts[0] = (struct part){(const char *)&pending.header, sizeof pending.header};
            pending.parts[1] = (struct part){head, head_bytes};
            pending.parts[2] = (struct part){data, data_bytes};
            pending.remaining_parts = RECORD_PARTS;
            is_started = true;
        }
        if (pending.remaining_parts > 0)
            copy_section();
        is_done = is_started && pending.remaining_parts == 0;
        creek_restore_interrupts(flags);
    }
}

void creek_channel_discard_pending_record(void)
{
    pending.remaining_parts = 0;
    pending.position = committed_bytes = status->ring_written;
}

bool creek_channel_is_stop_requested(void)
{
    return mailbox->stop.low != 0;
}

void creek_channel_send_data(const void *data, size_t bytes)
{
    /* Half a record's limit, so that the core fills the ring while the launcher drains it. */
    constexpr size_t PART_BYTES = CREEK_RECORD_MAX_BYTES / 2;
    for (size_t done = 0; done < bytes; done += PART_BYTES)
        creek_channel_send(CREEK_RECORD_DATA, NULL, 0, (const char *)data + done,
                           MIN(bytes - done, PART_BYTES));
}

int creek_channel_request(struct creek_host_request *request, const void *operands, size_t bytes)
{
    static uint32_t sequence;
    if (!has_host()) {
        errno = ENOSYS;
        return -1;
    }
    request->sequence = ++sequence;
    creek_channel_send(CREEK_RECORD_REQUEST, request, sizeof *request, operands, bytes);
    while (mailbox->reply.low != request->sequence)
        creek_relax();
    int32_t result = (int32_t)mailbox->reply.high;
    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}

void creek_channel_read_reply(void *data, size_t bytes)
{
    const volatile struct creek_host_word *word = mailbox->reply_data;
    for (size_t done = 0; done < bytes; done += 2 * WORD_BYTES, word++) {
        uint32_t pair[2] = {word->low, word->high};
        memcpy((char *)data + done, pair, MIN(bytes - done, sizeof pair));
    }
}

void creek_echo_without_host(const char *text, size_t bytes)
{
    for (size_t i = 0; i < bytes && !has_host(); i++)
        creek_write_port(SERIAL_PORT, (uint8_t)text[i]);
}

void creek_host_publish_wait(const struct creek_wait_info *info, bool is_new_epoch)
{
    static uint32_t epoch, heartbeat;
    volatile struct creek_wait_status *wait = &status->wait;
    if (is_new_epoch) {
        creek_publish_unflushed_output();
        uint32_t call[CREEK_CALL_NAME_BYTES / WORD_BYTES] = {};
        strncpy((char *)call, info->call, sizeof call - 1);
        wait->epoch = ++epoch;
        wait->wait_for_set[0] = (uint32_t)info->wait_for_set;
        wait->wait_for_set[1] = (uint32_t)(info->wait_for_set >> 32);
        wait->peer = info->peer;
        wait->tag = info->tag;
        wait->kind = info->kind;
        wait->has_interrupt_handler = creek_has_program_handler();
        for (size_t i = 0; i < sizeof call / WORD_BYTES; i++)
            ((volatile uint32_t *)wait->call)[i] = call[i];
    }
    wait->heartbeat = ++heartbeat;
}

void creek_host_publish_trace(const void *buffer)
{
    status->trace_address = (uintptr_t)buffer;
}
