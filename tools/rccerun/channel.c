#include "tools/rccerun/channel.h"

#include "tools/rccerun/console.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/interrupt.h"

/* On a board each write costs a process, so ring space is acknowledged in batches. The
 * unacknowledged rest never keeps a core from writing its largest record. */
enum { ACKNOWLEDGE_BYTES = CREEK_RING_BYTES / 4 };
static_assert(ACKNOWLEDGE_BYTES + sizeof(struct creek_record) + CREEK_RECORD_MAX_BYTES <=
                  CREEK_RING_BYTES,
              "a core always has space once its ring is read");

enum { REPLY_BATCH_WORDS = 64 };

#define MAILBOX_OFFSET(ue, field)                                                                  \
    (offsetof(struct creek_channel, mailbox) + (size_t)(ue) * sizeof(struct creek_mailbox) +       \
     offsetof(struct creek_mailbox, field))

static void fetch_statuses(struct channel *channel)
{
    channel->machine->read_channel(offsetof(struct creek_channel, status), channel->status,
                                   (size_t)channel->ue_count * sizeof channel->status[0]);
}

struct channel *channel_new(const struct machine *machine, const struct creek_boot_block *block)
{
    struct channel *channel = g_new0(struct channel, 1);
    channel->machine = machine;
    channel->block = block;
    channel->ue_count = (int)block->ue_count;
    fetch_statuses(channel);
    for (int ue = 0; ue < channel->ue_count; ue++) {
        channel->cores[ue].old_run_id = channel->status[ue].run_id;
        channel->cores[ue].request.data = g_byte_array_new();
    }
    return channel;
}

void channel_free(struct channel *channel)
{
    for (int ue = 0; ue < channel->ue_count; ue++) {
        files_close_all(ue);
        g_free(channel->cores[ue].cause);
        g_bytes_unref(channel->cores[ue].unflushed_output);
        g_byte_array_unref(channel->cores[ue].request.data);
    }
    g_free(channel);
}

uint64_t channel_get_ues_in_state(const struct channel *channel, enum core_state state)
{
    uint64_t ues = 0;
    for (int ue = 0; ue < channel->ue_count; ue++)
        if (channel->cores[ue].state == state)
            ues |= ue_get_bit(ue);
    return ues;
}

static void end_core(struct channel *channel, int ue, enum core_state state, int32_t status)
{
    struct channel_core *core = &channel->cores[ue];
    core->state = state;
    core->exit_status = status;
    core->is_request_pending = false;
    channel->ended |= ue_get_bit(ue);
    bool is_abnormal = state != CORE_EXITED && state != CORE_STOPPED;
    if (is_abnormal || status != 0)
        channel->failures[channel->failure_count++] = ue;
    channel->has_fatal_failure |= is_abnormal;
    console_release(channel->block->core_of_ue[ue]);
    files_close_all(ue);
}

static void mark_corrupted(struct channel *channel, int ue, const char *part)
{
    channel->cores[ue].cause = g_strdup(part);
    end_core(channel, ue, CORE_CORRUPTED, STATUS_LAUNCHER);
}

static uint32_t get_unread_bytes(const struct channel *channel, int ue)
{
    const struct channel_core *core = &channel->cores[ue];
    return core->state == CORE_RUNNING ? channel->status[ue].ring_written - core->consumed : 0;
}

/* Returns the UEs that have unread records. */
static uint64_t read_statuses(struct channel *channel)
{
    fetch_statuses(channel);
    uint64_t unread = 0;
    for (int ue = 0; ue < channel->ue_count; ue++) {
        struct channel_core *core = &channel->cores[ue];
        uint32_t run_id = channel->status[ue].run_id;
        bool is_current = run_id == channel->block->run_id;
        bool is_booting = run_id == core->old_run_id || run_id == ~channel->block->run_id;
        /* A core may boot and corrupt its status between two polls. */
        if (core->state == CORE_BOOTING && (is_current || !is_booting))
            core->state = CORE_RUNNING;
        if (core->state == CORE_RUNNING &&
            (!is_current || get_unread_bytes(channel, ue) > CREEK_RING_BYTES))
            mark_corrupted(channel, ue, "status");
        if (get_unread_bytes(channel, ue) > 0)
            unread |= ue_get_bit(ue);
    }
    return unread;
}

/* One read for all of `ues`, because on a board each read costs a process. */
static void read_rings(struct channel *channel, uint64_t ues)
{
    size_t first = (size_t)__builtin_ctzll(ues);
    size_t end = g_bit_storage(ues);
    channel->machine->read_channel(offsetof(struct creek_channel, ring) + first * CREEK_RING_BYTES,
                                   channel->ring[first], (end - first) * CREEK_RING_BYTES);
}

static void peek_ring(const struct channel *channel, int ue, size_t offset, void *buffer,
                      size_t bytes)
{
    size_t start = (channel->cores[ue].consumed + offset) % CREEK_RING_BYTES;
    size_t before_wrap = MIN(bytes, CREEK_RING_BYTES - start);
    memcpy(buffer, channel->ring[ue] + start, before_wrap);
    memcpy((char *)buffer + before_wrap, channel->ring[ue], bytes - before_wrap);
}

static void serve_request(struct channel *channel, int ue)
{
    struct channel_core *core = &channel->cores[ue];
    struct file_reply reply;
    core->is_request_pending = !files_serve(ue, &core->request, &reply);
    if (core->is_request_pending) {
        console_release(channel->block->core_of_ue[ue]);
        return;
    }
    g_byte_array_set_size(core->request.data, 0);
    /* On a board a long reply takes a thousand commands, so an interrupt abandons it. */
    size_t word_count = (reply.bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    for (size_t done = 0; done < word_count; done += REPLY_BATCH_WORDS) {
        if (interrupt_get_signal() != 0)
            return;
        channel->machine->write_channel(
            MAILBOX_OFFSET(ue, reply_data) + done * sizeof(struct creek_host_word),
            reply.data + done, MIN(word_count - done, REPLY_BATCH_WORDS));
    }
    uint64_t word = (uint64_t)(uint32_t)reply.result << 32 | core->request.header.sequence;
    channel->machine->write_channel(MAILBOX_OFFSET(ue, reply), &word, 1);
}

/* Moves `header_bytes` from the front of `payload` to `header`, if the payload is that long. */
static bool pop_header(void *header, size_t header_bytes, const char **payload, size_t *bytes)
{
    if (*bytes < header_bytes)
        return false;
    memcpy(header, *payload, header_bytes);
    *payload += header_bytes;
    *bytes -= header_bytes;
    return true;
}

static bool handle_output(struct channel *channel, int ue, enum console_stream stream,
                          const char *payload, size_t bytes)
{
    struct creek_output output;
    if (!pop_header(&output, sizeof output, &payload, &bytes))
        return false;
    if (stream == CONSOLE_STDOUT)
        g_clear_pointer(&channel->cores[ue].unflushed_output, g_bytes_unref);
    console_write(channel->block->core_of_ue[ue], stream, output.sync_epoch, payload, bytes);
    return true;
}

static bool handle_exit(struct channel *channel, int ue, const char *payload, size_t bytes)
{
    struct creek_exit record;
    if (!pop_header(&record, sizeof record, &payload, &bytes))
        return false;
    g_clear_pointer(&channel->cores[ue].unflushed_output, g_bytes_unref);
    channel->has_fatal_failure |= record.status != 0 && record.kind != CREEK_EXIT_FINALIZED;
    end_core(channel, ue, record.kind == CREEK_EXIT_ABORT ? CORE_ABORTED : CORE_EXITED,
             record.status);
    return true;
}

static bool handle_crash(struct channel *channel, int ue, enum creek_record_kind kind,
                         const char *payload, size_t bytes)
{
    struct channel_core *core = &channel->cores[ue];
    if (!pop_header(&core->crash, sizeof core->crash, &payload, &bytes))
        return false;
    if (kind == CREEK_RECORD_CRASH) {
        core->cause = make_printable(payload, strnlen(payload, bytes));
        end_core(channel, ue, CORE_CRASHED, core->crash.status);
    } else {
        end_core(channel, ue, CORE_STOPPED, 0);
    }
    return true;
}

/* Returns false if the record is malformed. */
static bool dispatch_record(struct channel *channel, int ue, uint16_t kind, const char *payload,
                            size_t bytes)
{
    struct channel_core *core = &channel->cores[ue];
    switch (kind) {
    case CREEK_RECORD_STDOUT:
        return handle_output(channel, ue, CONSOLE_STDOUT, payload, bytes);
    case CREEK_RECORD_STDERR:
        return handle_output(channel, ue, CONSOLE_STDERR, payload, bytes);
    case CREEK_RECORD_UNFLUSHED:
        g_bytes_unref(core->unflushed_output);
        core->unflushed_output = g_bytes_new(payload, bytes);
        console_release(channel->block->core_of_ue[ue]);
        return true;
    case CREEK_RECORD_EXIT:
        return handle_exit(channel, ue, payload, bytes);
    case CREEK_RECORD_CRASH:
        return handle_crash(channel, ue, kind, payload, bytes);
    case CREEK_RECORD_STOPPED:
        return channel->is_stopping && handle_crash(channel, ue, kind, payload, bytes);
    case CREEK_RECORD_DATA:
        g_byte_array_append(core->request.data, (const guint8 *)payload, (guint)bytes);
        return core->request.data->len <= INT32_MAX;
    case CREEK_RECORD_REQUEST:
        if (!pop_header(&core->request.header, sizeof core->request.header, &payload, &bytes))
            return false;
        memcpy(core->request.operands, payload, bytes);
        core->request.operand_bytes = bytes;
        serve_request(channel, ue);
        return true;
    default:
        return false;
    }
}

static void process_record(struct channel *channel, int ue)
{
    struct creek_record record;
    peek_ring(channel, ue, 0, &record, sizeof record);
    uint32_t padded_bytes = (uint32_t)sizeof record + (record.bytes + 3U) / 4 * 4;
    if (record.bytes > CREEK_RECORD_MAX_BYTES || padded_bytes > get_unread_bytes(channel, ue)) {
        mark_corrupted(channel, ue, "ring");
        return;
    }
    char payload[CREEK_RECORD_MAX_BYTES];
    peek_ring(channel, ue, sizeof record, payload, record.bytes);
    channel->cores[ue].consumed += padded_bytes;
    if (!dispatch_record(channel, ue, record.kind, payload, record.bytes))
        mark_corrupted(channel, ue, "ring");
}

static int find_earliest_writer(const struct channel *channel, uint64_t ues)
{
    int earliest = -1;
    uint64_t earliest_time = 0;
    for (; ues != 0; ues &= ues - 1) {
        int ue = __builtin_ctzll(ues);
        struct creek_record record;
        peek_ring(channel, ue, 0, &record, sizeof record);
        if (earliest < 0 || record.timestamp < earliest_time) {
            earliest = ue;
            earliest_time = record.timestamp;
        }
    }
    return earliest;
}

/* Records are processed in the order they were written, so that a line printed before a barrier
 * comes before one printed after it. The statuses cannot be read at one instant, so they are read
 * twice: whatever preceded a record of the first reading is in the second. */
static void process_records(struct channel *channel, uint64_t due)
{
    uint32_t due_end[CREEK_MAX_CORES] = {0};
    for (int ue = 0; ue < channel->ue_count; ue++)
        due_end[ue] = channel->status[ue].ring_written;
    uint64_t unread = read_statuses(channel);
    if (unread != 0)
        read_rings(channel, unread);
    while ((due & unread) != 0) {
        int ue = find_earliest_writer(channel, unread);
        process_record(channel, ue);
        if (channel->cores[ue].consumed == due_end[ue])
            due &= ~ue_get_bit(ue);
        if (get_unread_bytes(channel, ue) == 0)
            unread &= ~ue_get_bit(ue);
    }
}

bool channel_poll(struct channel *channel)
{
    uint64_t due = read_statuses(channel);
    if (due != 0)
        process_records(channel, due);
    for (int ue = 0; ue < channel->ue_count; ue++) {
        struct channel_core *core = &channel->cores[ue];
        if (core->is_request_pending)
            serve_request(channel, ue);
        if (core->state == CORE_RUNNING &&
            core->consumed - core->acknowledged >= ACKNOWLEDGE_BYTES) {
            uint64_t word = core->acknowledged = core->consumed;
            channel->machine->write_channel(MAILBOX_OFFSET(ue, ring_read), &word, 1);
        }
    }
    console_flush(channel->machine->get_seconds());
    return due != 0;
}

void channel_stop_cores(struct channel *channel)
{
    channel->is_stopping = true;
    uint64_t running = channel_get_ues_in_state(channel, CORE_RUNNING);
    for (uint64_t ues = running; ues != 0; ues &= ues - 1)
        channel->machine->write_channel(MAILBOX_OFFSET(__builtin_ctzll(ues), stop), &(uint64_t){1},
                                        1);
    channel->machine->send_nmi(running);
}

void channel_finish_output(struct channel *channel)
{
    console_finish();
    for (int ue = 0; ue < channel->ue_count; ue++) {
        g_autoptr(GBytes) text = g_steal_pointer(&channel->cores[ue].unflushed_output);
        if (text != NULL)
            console_write(channel->block->core_of_ue[ue], CONSOLE_STDOUT, 0,
                          g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    }
    console_finish();
}
