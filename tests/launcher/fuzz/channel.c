/* Cores that write anything at all to the host channel. The input is a series of steps: a core, an
 * action, a length and that many bytes. File requests act on the working directory. */
#include "tools/rccerun/channel.h"
#include "tests/launcher/fuzz/fuzz.h"
#include "tools/rccerun/deadlock.h"
#include "tools/rccerun/sandbox.h"
#include "tools/rccerun/wall_clock.h"

enum { UES = 3, RUN_ID = 7, STEP_HEADER_BYTES = 3, SMALL_REQUEST_BYTES = 4 };
enum action { POLL, OVERWRITE_STATUS, RAW_BYTES, RECORD, REQUEST, FILL_RING, ACTION_COUNT };

static struct creek_channel memory;

static void read_channel(size_t offset, void *buffer, size_t bytes)
{
    g_assert(offset + bytes <= sizeof memory);
    memcpy(buffer, (char *)&memory + offset, bytes);
}

static void write_channel(size_t offset, const uint64_t *words G_GNUC_UNUSED, size_t count)
{
    size_t word = sizeof(struct creek_host_word);
    g_assert(offset >= offsetof(struct creek_channel, mailbox) && offset % word == 0 &&
             offset + count * word <= offsetof(struct creek_channel, mailbox[UES]));
}

static void append_bytes(int ue, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        memcpy(&memory.ring[ue][memory.status[ue].ring_written++ % CREEK_RING_BYTES],
               (const char *)data + i, 1);
}

static void append_record(int ue, uint16_t kind, const void *payload, size_t bytes)
{
    const struct creek_record record = {.kind = kind, .bytes = (uint16_t)bytes};
    append_bytes(ue, &record, sizeof record);
    append_bytes(ue, payload, bytes);
    memory.status[ue].ring_written += (uint32_t)(-bytes % 4);
}

/* Small numbers, so that handles and kinds are often valid. */
static void append_request(int ue, const uint8_t *data, size_t bytes)
{
    struct {
        struct creek_host_request header;
        uint8_t paths[UINT8_MAX];
    } request = {.header = {.kind = data[0] % 21U,
                            .arguments = {data[1] % 4 | (data[1] & 0xE0) << 4, (int8_t)data[2],
                                          (int8_t)data[3]}}};
    memcpy(request.paths, data + SMALL_REQUEST_BYTES, bytes - SMALL_REQUEST_BYTES);
    append_record(ue, CREEK_RECORD_REQUEST, &request,
                  sizeof request.header + bytes - SMALL_REQUEST_BYTES);
}

static void apply_action(int ue, enum action action, const uint8_t *data, size_t bytes)
{
    static const char filler[CREEK_RECORD_MAX_BYTES];
    if (action == OVERWRITE_STATUS && bytes > 0)
        for (size_t i = 1; i < bytes; i++)
            ((uint8_t *)&memory.status[ue])[(data[0] + i) % sizeof memory.status[ue]] = data[i];
    else if (action == RAW_BYTES)
        append_bytes(ue, data, bytes);
    else if (action == RECORD && bytes > 0)
        append_record(ue, data[0] % 10, data + 1, bytes - 1);
    else if (action == REQUEST && bytes >= SMALL_REQUEST_BYTES)
        append_request(ue, data, bytes);
    else if (action == FILL_RING)
        append_record(ue, CREEK_RECORD_STDOUT, filler, sizeof filler - bytes);
}

static void configure_once(void)
{
    static GPtrArray *allowed;
    if (allowed == NULL)
        sandbox_configure(".", allowed = g_ptr_array_new());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static const struct machine machine = {.get_seconds = wall_clock_get_seconds,
                                           .read_channel = read_channel,
                                           .write_channel = write_channel};
    static const struct creek_boot_block block = {
        .run_id = RUN_ID, .ue_count = UES, .core_of_ue = {0, 9, 47}};
    configure_once();
    for (int ue = 0; ue < UES; ue++)
        memory.status[ue] = (struct creek_core_status){.run_id = RUN_ID};
    struct channel *channel = channel_new(&machine, &block);
    struct deadlock_detector detector = {0};

    for (const uint8_t *end = data + bytes; end - data >= STEP_HEADER_BYTES;) {
        size_t length = MIN(data[2], (size_t)(end - data) - STEP_HEADER_BYTES);
        enum action action = data[1] % ACTION_COUNT;
        apply_action(data[0] % UES, action, data + STEP_HEADER_BYTES, length);
        if (action == POLL) {
            channel_poll(channel);
            deadlock_find(&detector, channel);
        }
        data += STEP_HEADER_BYTES + length;
    }
    channel_poll(channel);
    deadlock_report(channel, channel_get_all_ues(channel) & ~channel->ended);
    channel_finish_output(channel);
    channel_free(channel);
    return 0;
}
