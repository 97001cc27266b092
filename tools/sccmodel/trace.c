#include "tools/sccmodel/trace.h"

#include "tools/sccmodel/code.h"
#include "tools/sccmodel/execution.h"
#include "tools/sccmodel/processor.h"
#include "tools/sccmodel/traps.h"

#define CR0_NO_X87 (CR0_EMULATE_X87 | CR0_TASK_SWITCHED)

bool trace_is_needed(const struct core *core)
{
    return apic_can_interrupt(core) || core->cr0 & CR0_NO_X87;
}

bool trace_is_within_block(const struct core *core)
{
    return core->code->is_traced && core->processor->site &&
           core->processor->trace.next_index < core->block->instructions;
}

static void raise_exception(struct core *core, int vector)
{
    core->processor->vector = vector;
    engine_stop(core, STOP_EXCEPTION);
}

static void check_x87_exceptions(struct core *core, const struct boundary *boundary)
{
    if (core->cr0 & CR0_NO_X87 && boundary->x87->kind != X87_WAIT) {
        raise_exception(core, VECTOR_NO_X87);
        return;
    }
    execution_take_steps(core, boundary->pc, STEP_END);
    if (!boundary->x87->waits || !x87_has_pending_exception(&core->x87))
        return;
    if (!(core->cr0 & CR0_NUMERIC_ERROR))
        board_fault(core, "an unmasked x87 exception freezes the core, since CR0.NE is clear");
    raise_exception(core, VECTOR_X87_ERROR);
}

uint32_t trace_get_unspent_cycles(const struct core *core)
{
    uint32_t cycle = core->block->boundaries[core->processor->trace.next_index].cycle;
    return MAX(cycle, core->block_cycle) - core->block_cycle;
}

/* Handles the events that are due before `boundary`, which is not the first of its block. */
static void continue_block(struct core *core, const struct boundary *boundary)
{
    execution_take_steps(core, boundary->pc, STEP_ACCESS);
    ticks issue_time = core->now + (ticks)trace_get_unspent_cycles(core) * core->divider;
    if (issue_time >= core->next_event && apic_can_interrupt(core)) {
        core_reach_cycle(core, boundary->cycle);
        processor_handle_interrupts(core, false);
    }
}

void trace_on_instruction(uc_engine *, uint64_t address, uint32_t, void *data)
{
    struct core *core = data;
    struct processor *processor = core->processor;
    struct trace *trace = &processor->trace;
    uint32_t pc = (uint32_t)address;
    uint64_t key = trace->translation_key;
    trace->translation_key = 0;
    if (processor->stop != STOP_NONE)
        return;

    core->debug.pc = pc;
    core->debug.phase = PHASE_FETCHING;
    if (trace_is_within_block(core) && core->block->boundaries[trace->next_index].pc == pc) {
        continue_block(core, &core->block->boundaries[trace->next_index]);
    } else {
        execution_enter_block(core, pc, (uint32_t)(key >> 32));
        trace->next_index = 0;
    }
    if (processor->stop != STOP_NONE || trace->next_index == core->block->instructions)
        return;
    if (board.is_debugged)
        debug_check_instruction(core);
    if (processor->stop != STOP_NONE)
        return;

    const struct boundary *boundary = &core->block->boundaries[trace->next_index++];
    if (boundary->accesses_memory)
        trace->flags = engine_get(core, UC_X86_REG_EFLAGS);
    if (boundary->x87)
        check_x87_exceptions(core, boundary);
}
