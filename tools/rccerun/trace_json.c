/* Chrome's trace-event format, one event on each line. A run may have millions, so they are
 * streamed out and never held as a tree. */
#include "tools/rccerun/trace_parts.h"

#include <inttypes.h>

/* Viewers give thread 0, and the thread with the process's own number, a meaning of their own. */
enum { FORMAT_VERSION = 1, PROCESS = 100, FIRST_THREAD = 1 };
enum { FAST_CLOCK_MHZ = 1600 };

static void write_string(FILE *file, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    putc('"', file);
    for (const guchar *cursor = (const guchar *)valid; *cursor != '\0'; cursor++) {
        if (*cursor < ' ' || *cursor == '"' || *cursor == '\\')
            fprintf(file, "\\u%04x", *cursor);
        else
            putc(*cursor, file);
    }
    putc('"', file);
}

static void write_time(FILE *file, const char *key, int64_t ns)
{
    fprintf(file, "\"%s\":%" PRId64 ".%03d", key, ns / 1000, (int)(ns % 1000));
}

static void begin_event(FILE *file, char phase, int ue, const char *name)
{
    fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", phase, PROCESS,
            FIRST_THREAD + ue);
    write_string(file, name);
    putc(',', file);
}

static void write_slice(FILE *file, int ue, const struct trace_slice *slice)
{
    static const char *const categories[] = {[TRACE_SPAN] = "span",
                                             [TRACE_CALL] = "call",
                                             [TRACE_INTERRUPT] = "interrupt",
                                             [TRACE_HALT] = "halt",
                                             [TRACE_DROPPED] = "dropped"};
    begin_event(file, 'X', ue, slice->name);
    fprintf(file, "\"cat\":\"%s\",", categories[slice->category]);
    write_time(file, "ts", slice->start);
    putc(',', file);
    write_time(file, "dur", slice->end - slice->start);
    if (slice->unfinished) {
        fputs(",\"args\":{\"unfinished\":true}", file);
    } else if (slice->waited != 0 || slice->bytes_sent != 0) {
        fprintf(file, ",\"args\":{\"bytes_sent\":%" PRIu64 ",", slice->bytes_sent);
        write_time(file, "waited_us", slice->waited);
        putc('}', file);
    }
    putc('}', file);
}

/* Omits a message of which only one end was recorded. */
static void write_flow_event(const struct trace *trace, FILE *file, int ue,
                             const struct trace_message *message)
{
    const struct trace_traffic *remote = &trace->tracks[message->peer].traffic[ue];
    if (message->number >= (message->sent ? remote->received : remote->sent)[message->channel])
        return;
    int from = message->sent ? ue : message->peer;
    int to = message->sent ? message->peer : ue;
    uint64_t id = (uint64_t)message->number * CREEK_TRACE_CHANNELS + (unsigned)message->channel + 1;
    id = (id * CREEK_MAX_CORES + (unsigned)from) * CREEK_MAX_CORES + (unsigned)to;
    begin_event(file, message->sent ? 's' : 'f', ue, "message");
    write_time(file, "ts", message->time);
    fprintf(file, ",\"cat\":\"message\",\"id\":%" PRIu64 ",", id);
    if (message->sent)
        fprintf(file, "\"args\":{\"to\":%d,\"bytes\":%u}}", to, message->bytes);
    else
        fputs("\"bp\":\"e\"}", file);
}

static void write_track(const struct trace *trace, FILE *file, int ue)
{
    const struct trace_track *track = &trace->tracks[ue];
    begin_event(file, 'M', ue, "thread_name");
    g_autoptr(GString) track_name = g_string_new(NULL);
    g_string_printf(track_name, "UE %02d (core %02d)", ue, trace->launch->block.core_of_ue[ue]);
    if (trace->launch->program_count > 1)
        g_string_append_printf(track_name, " %s",
                               launch_get_program(trace->launch, ue)->command[0]);
    fputs("\"args\":{\"name\":", file);
    write_string(file, track_name->str);
    fputs("}}", file);
    begin_event(file, 'M', ue, "thread_sort_index");
    fprintf(file, "\"args\":{\"sort_index\":%d}}", ue);
    for (guint i = 0; i < track->slices->len; i++)
        write_slice(file, ue, &g_array_index(track->slices, struct trace_slice, i));
    for (guint i = 0; i < track->messages->len; i++)
        write_flow_event(trace, file, ue, &g_array_index(track->messages, struct trace_message, i));
    if (track->dropped != 0) {
        g_autofree char *name = g_strdup_printf("%u events dropped", track->dropped);
        struct trace_slice gap = {name, track->end, .end = MAX(track->end, track->dropped_until),
                                  .category = TRACE_DROPPED};
        write_slice(file, ue, &gap);
    }
}

static void write_tile_state(FILE *file, const struct trace_tile_state *state)
{
    fprintf(file, ",\n{\"ph\":\"C\",\"pid\":%d,\"name\":\"tile %02u\",", PROCESS, state->tile);
    write_time(file, "ts", state->time);
    uint32_t tenths = (10 * FAST_CLOCK_MHZ + state->divider / 2) / state->divider;
    fprintf(file, ",\"args\":{\"MHz\":%u.%u,\"mV\":%u}}", tenths / 10, tenths % 10,
            state->millivolts);
}

/* Some versions of Perfetto stop at a key that they do not know, so the events come first. */
void trace_write_json(const struct trace *trace, FILE *file)
{
    const struct options *options = trace->launch->options;
    fprintf(file,
            "{\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":",
            PROCESS);
    write_string(file, trace->launch->programs[0].command[0]);
    fputs("}}", file);
    for (int ue = 0; ue < trace->ue_count; ue++)
        write_track(trace, file, ue);
    for (guint i = 0; i < trace->tile_states->len; i++)
        write_tile_state(file, &g_array_index(trace->tile_states, struct trace_tile_state, i));
    fprintf(file,
            "\n],\n\"otherData\":{\"format\":\"creekbed-trace\",\"version\":%d,\"creekbed\":\"%s\","
            "\"machine\":\"%s\",\"preset\":\"%s\",\"dropped\":[",
            FORMAT_VERSION, CREEKBED_VERSION, options_get_machine_name(options),
            options->preset->name);
    for (int ue = 0; ue < trace->ue_count; ue++)
        fprintf(file, "%s%u", ue == 0 ? "" : ",", trace->tracks[ue].dropped);
    fputs("]}}\n", file);
}
