#include "tools/sccmodel/debug.h"

#include "tools/sccmodel/engine.h"
#include "tools/sccmodel/gdb_stub.h"
#include "tools/sccmodel/parking.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/symbols.h"

#include <string.h>

static GSList *points;
static uint64_t resumed_cores = ALL_CORES, stepping_cores;

/* gdb removes a breakpoint while it steps one core over it, but the other cores may still reach it.
 */
static struct debug_point step_origin;

static int compare_points(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct debug_point));
}

void debug_insert_point(struct debug_point point)
{
    if (!g_slist_find_custom(points, &point, compare_points))
        points = g_slist_prepend(points, g_memdup2(&point, sizeof point));
}

void debug_remove_point(struct debug_point point)
{
    GSList *node = g_slist_find_custom(points, &point, compare_points);
    if (node) {
        g_free(node->data);
        points = g_slist_delete_link(points, node);
    }
}

/* A parked core is woken so that it executes its loop again, which may now have a breakpoint. */
void debug_resume(uint64_t resumed, uint64_t stepping)
{
    resumed_cores = resumed;
    stepping_cores = stepping;
    for (struct core *core = cores; core < cores + CORES; core++) {
        bool is_stepping = stepping & BIT(core->id);
        core->debug.is_step_armed = is_stepping && core->debug.phase != PHASE_FETCHING;
        if (is_stepping)
            step_origin = (struct debug_point){.image = symbols_get_image(core->id),
                                               .address = core->debug.pc};
        spin_invalidate(core);
        parking_wake(core);
    }
}

static const struct debug_point *find_breakpoint(const struct core *core)
{
    unsigned image = symbols_get_image(core->id);
    for (const GSList *node = points; node; node = node->next) {
        const struct debug_point *point = node->data;
        if (point->address == core->debug.pc && point->type <= POINT_HARDWARE &&
            point->image == image)
            return point;
    }
    return NULL;
}

/* gdb accepts no event from a core that it takes to be stopped, and delaying that core would change
 * modelled time. So if gdb is stepping another core, that step is reported as complete at once,
 * after which gdb resumes all cores. Returns whether gdb now accepts an event from `core`. */
static bool prepare_event(const struct core *core)
{
    if (!(resumed_cores & BIT(core->id)) && stepping_cores) {
        struct core *stepping = &cores[__builtin_ctzll(stepping_cores)];
        gdb_report_stop(
            &(struct debug_event){.core = stepping,
                                  .signal = DEBUG_SIGTRAP,
                                  .is_early_step = stepping->debug.phase == PHASE_EXECUTING});
    }
    return resumed_cores & BIT(core->id);
}

static void report_event(struct core *core, enum debug_signal signal,
                         const struct debug_point *point)
{
    if (prepare_event(core))
        gdb_report_stop(&(struct debug_event){.core = core, .signal = signal, .point = point});
}

static bool is_at_step_origin(const struct core *core)
{
    return stepping_cores && !(resumed_cores & BIT(core->id)) &&
           step_origin.address == core->debug.pc &&
           step_origin.image == symbols_get_image(core->id);
}

void debug_check_instruction(struct core *core)
{
    struct debug_state *debug = &core->debug;
    debug->phase = PHASE_STOPPED;
    if (debug->has_watch_hit) {
        debug->has_watch_hit = false;
        report_event(core, DEBUG_SIGTRAP, &debug->watch_hit);
    } else if (debug->is_step_armed) {
        report_event(core, DEBUG_SIGTRAP, NULL);
    } else if ((find_breakpoint(core) || is_at_step_origin(core)) && prepare_event(core) &&
               find_breakpoint(core)) {
        report_event(core, DEBUG_SIGTRAP, find_breakpoint(core));
    }
    debug->is_step_armed = stepping_cores & BIT(core->id) && core->processor->stop != STOP_RESTART;
    debug->phase = PHASE_EXECUTING;
}

void debug_check_access(struct core *core, uint32_t linear, unsigned bytes, bool write)
{
    for (const GSList *node = points; node; node = node->next) {
        const struct debug_point *point = node->data;
        bool overlaps = linear - point->address < point->bytes || point->address - linear < bytes;
        if ((point->type == POINT_ACCESS || point->type == (write ? POINT_WRITE : POINT_READ)) &&
            overlaps && point->image == symbols_get_image(core->id)) {
            core->debug.has_watch_hit = true;
            core->debug.watch_hit = *point;
        }
    }
}

void debug_raise_signal(enum debug_signal signal)
{
    if (scheduler_get_current() != HOST)
        report_event(&cores[scheduler_get_current()], signal, NULL);
}
