#include "rcce/api/mpb_space.h"

#include "rcce/api/mpb_stores.h"

#include <iRCCE.h>

int creek_uses_mpb_space;
struct creek_mpb_space creek_mpb_space;

t_vcharp RCCE_comm_buffer[RCCE_MAXNP];
int RCCE_BUFF_SIZE;
t_vcharp RCCE_fool_write_combine_buffer;

t_vcharp RC_COMM_BUFFER_START(int ue)
{
    return creek_is_ue(ue) ? (t_vcharp)creek_get_mpb_of_ue(ue) : NULL;
}

static void open_mpb_space(void)
{
    struct creek_mpb_space *space = &creek_mpb_space;
    for (int ue = 0; ue < RCCE_NP; ue++)
        RCCE_comm_buffer[ue] = (t_vcharp)(creek_get_mpb_of_ue(ue) + CREEK_PROGRAM_LINE);
    space->start = RCCE_comm_buffer[RCCE_IAM];
    space->bytes = creek_layout.program_bytes;
    if (creek_program_uses_polled_barrier())
        space->bytes -= CREEK_LINES(RCCE_MAXNP) * CREEK_LINE_BYTES;
    /* Intel's RCCE checks a status only in its gory build. */
    space->highest_status = creek_program_uses_gory() ? RCCE_FLAG_SET : UINT8_MAX;
    creek_arena_reset(&space->arena, (uintptr_t)space->start, space->bytes);
    RCCE_BUFF_SIZE = (int)space->bytes;
    RCCE_fool_write_combine_buffer = (t_vcharp)creek_get_dummy_word();
}

[[gnu::constructor(101)]] static void register_mpb_space(void)
{
    creek_open_mpb_space = open_mpb_space;
}

t_vcharp RCCE_malloc(size_t bytes)
{
    if (bytes % CREEK_LINE_BYTES != 0)
        return NULL;
    t_vcharp block = (t_vcharp)creek_arena_allocate(&creek_mpb_space.arena, bytes, CREEK_LOW_END);
    if (block != NULL)
        memset(&creek_mpb_space.dirty[creek_get_space_offset(block) / CREEK_LINE_BYTES], UINT8_MAX,
               bytes / CREEK_LINE_BYTES * sizeof *creek_mpb_space.dirty);
    return block;
}

typeof(RCCE_malloc) iRCCE_malloc __attribute__((alias("RCCE_malloc")));

/* Halves as Intel's does, since programs rely on the space that this leaves for their flags. */
t_vcharp RCCE_malloc_request(size_t bytes, size_t *granted)
{
    if (granted == NULL)
        return NULL;
    size_t free_lines =
        creek_arena_get_largest_free_block(&creek_mpb_space.arena) / CREEK_LINE_BYTES;
    size_t lines = bytes / CREEK_LINE_BYTES + (bytes % CREEK_LINE_BYTES != 0);
    while (lines > free_lines && lines > 1)
        lines = (lines + 1) / 2;
    t_vcharp block = RCCE_malloc(lines * CREEK_LINE_BYTES);
    *granted = block != NULL ? lines * CREEK_LINE_BYTES : 0;
    return block;
}

t_vcharp RCCE_palloc(size_t bytes, int ue)
{
    t_vcharp block = creek_is_ue(ue) ? RCCE_malloc(bytes) : NULL;
    return block != NULL ? creek_translate_address(ue, block) : NULL;
}

void RCCE_free(t_vcharp block)
{
    if (block != NULL && !creek_arena_free(&creek_mpb_space.arena, (uintptr_t)block))
        (void)creek_report_error(RCCE_ERROR_TARGET);
}
