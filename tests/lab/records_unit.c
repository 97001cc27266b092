/* A program can overwrite its trace buffer. Whatever the records hold, the launcher must end with
 * tracks that nest and times that add up. */
#include "tests/check.h"
#include "tools/rccerun/trace_parts.h"

enum { ROUNDS = 300, CORES = 3, MAX_RECORDS = 200 };

/* Small values make records refer to each other; the others reach the limits. */
static uint32_t generate_word(uint32_t *seed, uint32_t small)
{
    uint32_t word = check_random(seed);
    return check_random(seed) % 8 != 0 ? word % small : word;
}

static GArray *generate_records(uint32_t *seed)
{
    GArray *records = g_array_new(false, false, sizeof(struct creek_trace_record));
    for (uint32_t remaining = check_random(seed) % MAX_RECORDS; remaining > 0; remaining--) {
        uint32_t route = generate_word(seed, CORES) | generate_word(seed, 8) * CREEK_TRACE_SENT;
        struct creek_trace_record record = {
            .head = generate_word(seed, CREEK_TRACE_VOLTAGE + 1) | route << CREEK_TRACE_ROUTE_SHIFT,
            .start = generate_word(seed, 300),
            .end = generate_word(seed, 300),
            .waited = generate_word(seed, 300),
            .upper_bits = generate_word(seed, 1),
            .subject = generate_word(seed, 20) + (check_random(seed) % 2 ? CREEK_IMAGE_BASE : 0),
            .bytes = check_random(seed)};
        g_array_append_val(records, record);
    }
    return records;
}

static void check_track(const struct trace_track *track)
{
    int64_t total_time = 0;
    for (int activity = 0; activity < TRACE_ACTIVITIES; activity++) {
        CHECK(track->activity_times[activity] >= 0);
        total_time += track->activity_times[activity];
    }
    CHECK(total_time == track->end - track->start);
    const struct trace_slice *slices = (const struct trace_slice *)track->slices->data;
    for (guint i = 0; i < track->slices->len; i++) {
        CHECK(track->start <= slices[i].start && slices[i].start <= slices[i].end);
        for (guint earlier = 0; earlier < i; earlier++)
            CHECK(slices[earlier].end <= slices[i].start || slices[earlier].end >= slices[i].end);
    }
}

int main(void)
{
    static const struct clock_preset preset = {.name = "any"};
    static char program[] = "program";
    static struct trace trace;
    struct options options = {.preset = &preset};
    g_autoptr(GByteArray) memory = g_byte_array_new();
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_byte_array_append(memory, (const guint8 *)"no zero ends it", 15);
    struct launch launch = {.options = &options, .programs[0].command = (char *[]){program}};
    FILE *sink = fopen("/dev/null", "we");
    uint32_t seed = 1;

    for (int round = 0; round < ROUNDS; round++) {
        launch.block.machine = round % 2 ? CREEK_MACHINE_QEMU : CREEK_MACHINE_MODEL;
        trace = (struct trace){&launch, CORES, .names = g_string_chunk_new(CREEK_PAGE_BYTES)};
        for (int ue = 0; ue < CORES; ue++)
            trace.tracks[ue] =
                (struct trace_track){functions, memory, .records = generate_records(&seed)};
        trace_set_clocks(&trace);
        trace_build_tile_states(&trace);
        trace_build_tracks(&trace);
        trace_write_json(&trace, sink);
        g_free(trace_format_summary(&trace));
        for (struct trace_track *track = trace.tracks; track < trace.tracks + CORES; track++) {
            check_track(track);
            g_array_unref(track->clock);
            g_array_unref(track->slices);
            g_array_unref(track->messages);
        }
        g_array_unref(trace.tile_states);
        g_string_chunk_free(trace.names);
    }
    return fclose(sink);
}
