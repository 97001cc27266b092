#include "tools/rccerun/trace_parts.h"

#include <inttypes.h>

enum { LISTED_PAIRS = 5 };

struct pair {
    int from, to;
    uint64_t bytes, messages;
};

static void append_time_column(GString *text, int64_t part, int64_t total)
{
    g_string_append_printf(text, " %12.1f %3.0f%%", (double)part / 1e3,
                           total > 0 ? 100.0 * (double)part / (double)total : 0);
}

/* The last two activities have columns only in a run that has either. */
static int count_columns(const struct trace *trace)
{
    for (int ue = 0; ue < trace->ue_count; ue++) {
        const int64_t *times = trace->tracks[ue].activity_times;
        if (times[TRACE_HANDLING_INTERRUPTS] != 0 || times[TRACE_HALTED] != 0)
            return TRACE_ACTIVITIES;
    }
    return TRACE_HANDLING_INTERRUPTS;
}

static void append_times(GString *text, const struct trace *trace)
{
    static const char *const headings[TRACE_ACTIVITIES] = {"computing", "communicating", "waiting",
                                                           "interrupts", "halted"};
    int column_count = count_columns(trace);
    g_string_append_printf(text, "%4s %4s", "UE", "core");
    for (int column = 0; column < column_count; column++)
        g_string_append_printf(text, " %17s", headings[column]);
    g_string_append_c(text, '\n');
    for (int ue = 0; ue < trace->ue_count; ue++) {
        const struct trace_track *track = &trace->tracks[ue];
        g_string_append_printf(text, "%4d %4d", ue, trace->launch->block.core_of_ue[ue]);
        for (int column = 0; column < column_count; column++)
            append_time_column(text, track->activity_times[column], track->end - track->start);
        g_string_append_c(text, '\n');
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->messages < b->messages) - (a->messages > b->messages);
}

static void append_pairs(GString *text, const struct trace *trace)
{
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(struct pair));
    for (int from = 0; from < trace->ue_count; from++) {
        for (int to = 0; to < trace->ue_count; to++) {
            const struct trace_traffic *traffic = &trace->tracks[from].traffic[to];
            struct pair pair = {from, to, traffic->bytes_sent, 0};
            for (int channel = 0; channel < CREEK_TRACE_CHANNELS; channel++)
                pair.messages += traffic->sent[channel];
            if (pair.messages != 0)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, compare_pairs);
    g_string_append(text, pairs->len > 0 ? "heaviest pairs:\n" : "no point-to-point messages\n");
    for (guint i = 0; i < MIN(pairs->len, LISTED_PAIRS); i++) {
        const struct pair *pair = &g_array_index(pairs, struct pair, i);
        g_string_append_printf(
            text, "  UE %d to UE %d: %" PRIu64 " bytes in %" PRIu64 " message%s\n", pair->from,
            pair->to, pair->bytes, pair->messages, pair->messages == 1 ? "" : "s");
    }
}

char *trace_format_summary(const struct trace *trace)
{
    GString *text = g_string_new(NULL);
    append_times(text, trace);
    append_pairs(text, trace);
    return g_string_free(text, false);
}
