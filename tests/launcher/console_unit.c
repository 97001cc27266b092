/* The order of the cores' output, with timestamps and delays that a real run takes too long for. */
#include "tests/check.h"
#include "tools/rccerun/channel.h"
#include "tools/rccerun/console.h"
#include "tools/rccerun/process.h"

#include <unistd.h>

enum { RUN_ID = 7, UE_COUNT = 3 };

static struct creek_channel memory;
static double machine_seconds;
static int captured_output;

static void read_channel(size_t offset, void *buffer, size_t bytes)
{
    memcpy(buffer, (char *)&memory + offset, bytes);
}

static double get_seconds(void)
{
    return machine_seconds;
}

static void append_output(int ue, uint64_t timestamp, uint32_t sync_epoch, const char *text)
{
    const struct {
        struct creek_record header;
        struct creek_output output;
    } head = {{CREEK_RECORD_STDOUT, (uint16_t)(sizeof head.output + strlen(text)), timestamp},
              {sync_epoch}};
    uint8_t *end = memory.ring[ue] + memory.status[ue].ring_written;
    memcpy(mempcpy(end, &head, sizeof head), text, strlen(text) + 1);
    memory.status[ue].ring_written += (uint32_t)(sizeof head + (strlen(text) + 3) / 4 * 4);
}

static void expect_new_output(struct channel *channel, const char *expected)
{
    static off_t offset;
    char actual[BUFSIZ] = {};
    channel_poll(channel);
    offset += pread(captured_output, actual, sizeof actual - 1, offset);
    g_assert_cmpstr(actual, ==, expected);
}

int main(void)
{
    static const struct machine machine = {.read_channel = read_channel,
                                           .get_seconds = get_seconds};
    static const struct creek_boot_block block = {
        .run_id = RUN_ID, .ue_count = UE_COUNT, .core_of_ue = {0, 1, 2}};
    captured_output = create_anonymous_file(NULL, 0);
    CHECK(dup2(captured_output, STDOUT_FILENO) >= 0);
    for (int ue = 0; ue < UE_COUNT; ue++)
        memory.status[ue].run_id = RUN_ID;
    struct channel *channel = channel_new(&machine, &block);

    /* A stalled reader leaves records in the rings that are more than 2^32 ticks apart. */
    append_output(2, 0x0'1000'0000, 0, "1\n");
    append_output(1, 0x0'A000'0000, 0, "2\n");
    append_output(0, 0x1'0000'0000, 0, "3\n");
    expect_new_output(channel, "1\n2\n3\n");

    /* Without communication, the rest of a line overtakes another core's text. */
    uint64_t now = UINT64_C(1) << 33;
    append_output(0, now++, 0, "a");
    append_output(1, now++, 0, "B\n");
    expect_new_output(channel, "a");
    append_output(0, now++, 0, "c\n");
    expect_new_output(channel, "c\nB\n");

    /* After communication it does not. */
    append_output(0, now++, 0, "a");
    append_output(1, now++, 0, "B");
    append_output(0, now++, 1, "c\n");
    append_output(1, now++, 1, "\n");
    expect_new_output(channel, "aBc\n\n");

    /* A core that computes in the middle of a line delays the others for a limited time. */
    append_output(0, now++, 1, "a");
    append_output(2, now++, 0, "B\n");
    expect_new_output(channel, "a");
    machine_seconds += 10;
    expect_new_output(channel, "B\n");
    channel_free(channel);
    return 0;
}
