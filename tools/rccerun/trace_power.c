/* Each tile's frequency and voltage over time. A core that changes either records it; the clock
 * records of the tile's own cores also show a divider that a program wrote directly. */
#include "tools/rccerun/trace_parts.h"

enum { DEFAULT_MILLIVOLTS = 1100, TILES = CREEK_MAX_CORES / 2 };

static int compare_states(const void *left, const void *right)
{
    const struct trace_tile_state *a = left;
    const struct trace_tile_state *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* Returns the changes in order of time. Each has a divider or a voltage; the other is 0. */
static GArray *collect_changes(const struct trace *trace)
{
    GArray *changes = g_array_new(false, false, sizeof(struct trace_tile_state));
    for (int ue = 0; ue < trace->ue_count; ue++) {
        const struct trace_track *track = &trace->tracks[ue];
        for (guint i = 0; i < track->records->len; i++) {
            struct trace_entry entry = trace_get_entry(track->records, i);
            struct trace_tile_state change = {.tile =
                                                  entry.subject % (1u << CREEK_TRACE_TILE_BITS)};
            if (entry.kind == CREEK_TRACE_CLOCK)
                change = (struct trace_tile_state){.tile = trace->launch->block.core_of_ue[ue] / 2u,
                                                   .divider = entry.subject};
            else if (entry.kind == CREEK_TRACE_DIVIDER)
                change.divider = entry.subject >> CREEK_TRACE_TILE_BITS;
            else if (entry.kind == CREEK_TRACE_VOLTAGE)
                change.millivolts = entry.subject >> CREEK_TRACE_TILE_BITS;
            else
                continue;
            change.time = trace_convert_time(
                trace, track, entry.kind == CREEK_TRACE_CLOCK ? entry.start : entry.end);
            g_array_append_val(changes, change);
        }
    }
    g_array_sort(changes, compare_states);
    return changes;
}

void trace_build_tile_states(struct trace *trace)
{
    g_autoptr(GArray) changes = collect_changes(trace);
    struct trace_tile_state states[TILES] = {};
    for (int ue = 0; ue < trace->ue_count; ue++)
        states[trace->launch->block.core_of_ue[ue] / 2].millivolts = DEFAULT_MILLIVOLTS;

    trace->tile_states = g_array_new(false, false, sizeof(struct trace_tile_state));
    for (guint i = 0; i < changes->len; i++) {
        struct trace_tile_state next = g_array_index(changes, struct trace_tile_state, i);
        if (next.tile >= TILES || states[next.tile].millivolts == 0)
            continue; /* the tile has no core of the run */
        struct trace_tile_state *state = &states[next.tile];
        next.divider = next.divider != 0 ? next.divider : state->divider;
        next.millivolts = next.millivolts != 0 ? next.millivolts : state->millivolts;
        if (next.divider != 0 &&
            (next.divider != state->divider || next.millivolts != state->millivolts))
            g_array_append_val(trace->tile_states, next);
        *state = next;
    }
}
