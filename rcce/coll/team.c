/* Where teams' lines lie, and how a group gets a team.
 *
 * A core's collective lines are the chip team's mailbox ring and then two smaller teams; their DRAM
 * shadow holds three more. Teams are numbered alike on all cores:
 *
 *   1. The members of a group take the maximum of their first unused numbers, in a dissemination
 *      barrier. All then skip the numbers below that one.
 *   2. A team's lines are zero until then. After a barrier of all UEs no core reads them,
 *      so each core may zero its own and start again from number 0. */
#include "rcce/coll/algorithms.h"

#define MPB_TEAMS 2u
#define MAX_TEAMS 5u

static_assert(CREEK_WORLD_RING_LINES + MPB_TEAMS * CREEK_TEAM_LINES <= CREEK_COLLECTIVE_LINES &&
              (MAX_TEAMS - MPB_TEAMS) * CREEK_TEAM_LINES <= CREEK_COLLECTIVE_LINES);

static int all_ues[CREEK_MAX_CORES];
struct creek_group creek_world_group = {.ue = all_ues};
struct creek_team creek_chip_team;
alignas(16) struct creek_executor creek_executor;

static uint32_t first_unused_number;
static struct subteam {
    uint8_t size; /* 0 if unused */
    uint8_t ue[CREEK_MAX_CORES];
    struct creek_team team;
} subteams[MAX_TEAMS];

static uint32_t get_first_line(uint32_t number)
{
    return creek_layout.collectives +
           (number < MPB_TEAMS ? CREEK_WORLD_RING_LINES + number * CREEK_TEAM_LINES
                               : CREEK_SHADOW_LINES + (number - MPB_TEAMS) * CREEK_TEAM_LINES);
}

void creek_init_team(struct creek_team *team, const struct creek_group *group,
                     uint32_t barrier_line, uint32_t ring_line, uint32_t line_count)
{
    int size = group->size;
    uint8_t ues[CREEK_MAX_CORES] = {}; /* in ascending order, so that a row is close on the mesh */
    int index = 0;
    for (int rank = 0; rank < size; rank++) {
        int position = rank;
        for (; position > 0 && ues[position - 1] > group->ue[rank]; position--)
            ues[position] = ues[position - 1];
        ues[position] = (uint8_t)group->ue[rank];
        index += group->ue[rank] < creek_my_ue;
    }
    struct creek_grid grid = creek_make_grid(size, index);
    creek_prefetch_range((const char *)team, sizeof *team);
    *team = (struct creek_team){.generation = team->generation,
                                .free_lines = line_count,
                                .line_count = line_count,
                                .next_line = ring_line,
                                .mailbox_phase = 1,
                                .end_line = ring_line + line_count,
                                .row = {(uint8_t)grid.row_length, (uint8_t)grid.position, {}},
                                .column = {(uint8_t)grid.row_count, (uint8_t)grid.row, {}},
                                .column_count = (uint8_t)grid.column_count};
    for (int position = 0; position < grid.row_length; position++)
        team->row.ue[position] = ues[grid.row_start + position];
    for (int row = 0, start = 0; row < grid.row_count; start += creek_get_row_length(&grid, row++))
        team->column.ue[row] = ues[start + grid.column];
    creek_plan_barrier(team, barrier_line);
    creek_plan_broadcast_tree(team, &grid, ues);
    creek_plan_reduction_levels(team);
}

static bool has_same_members(const struct creek_group *group, const uint8_t *ue)
{
    const int *other = group->ue;
    /* Lists that differ mostly do so at their ends. */
    int rank = group->size - 1;
    for (; rank > 0; rank -= 2)
        if (((uint8_t)other[rank] ^ ue[rank]) | ((uint8_t)other[rank - 1] ^ ue[rank - 1]))
            return false;
    return other[0] == ue[0];
}

CREEK_IN_REGISTERS struct creek_team *creek_find_team(const struct creek_group *group)
{
    for (struct subteam *entry = subteams; entry != subteams + MAX_TEAMS; entry++) {
        if (entry->size == group->size && has_same_members(group, entry->ue)) {
            struct creek_group *updated = (struct creek_group *)group;
            updated->generation = entry->team.generation;
            return updated->team = &entry->team;
        }
    }
    return NULL;
}

struct creek_team *creek_create_team(const struct creek_group *group, uint32_t signature)
{
    uint32_t number = creek_get_sync_value(
        creek_barrier_dissemination(group, creek_set_sync_value(signature, first_unused_number)));
    if (number == MAX_TEAMS || creek_world_group.team == NULL)
        return NULL;
    first_unused_number = number + 1;
    struct subteam *entry = &subteams[number];
    entry->size = (uint8_t)group->size;
    for (int rank = 0; rank < group->size; rank++)
        entry->ue[rank] = (uint8_t)group->ue[rank];
    uint32_t line = get_first_line(number);
    creek_init_team(&entry->team, group, line, line + 2, CREEK_MAX_LEVELS);
    return &entry->team;
}

void creek_release_teams(const struct creek_group *group)
{
    if (group->size != creek_world_group.size)
        return;
    creek_barrier(group);
    while (first_unused_number != 0) {
        subteams[--first_unused_number].size = 0;
        subteams[first_unused_number].team.generation++;
        creek_mpb_zero(creek_layout.mpb_base[creek_my_ue] + get_first_line(first_unused_number),
                       CREEK_TEAM_LINES);
    }
}

void creek_init_collectives(void)
{
    if (creek_world_group.size != 0)
        return;
    alignas(CREEK_LINE_BYTES) static char scratch[CREEK_MPB_BYTES];
    creek_executor =
        (struct creek_executor){scratch, creek_layout.pool_lines / 2 * CREEK_LINE_BYTES,
                                creek_layout.pool + CREEK_SHADOW_LINES, NULL};
    creek_read_forced_algorithms();
    int size = creek_layout.ue_count;
    for (int ue = 0; ue < size; ue++)
        all_ues[ue] = ue;
    creek_world_group = creek_make_group(size, creek_my_ue, all_ues, 0);
    if (size == 1)
        return;
    creek_init_team(&creek_chip_team, &creek_world_group, 0, creek_layout.collectives,
                    CREEK_WORLD_RING_LINES);
    if (creek_forced_algorithms[CREEK_BARRIER] != CREEK_DISSEMINATION)
        creek_world_group.team = &creek_chip_team;

    /* Boot has zeroed the MPBs, but not their shadows. */
    struct creek_line *shadow = creek_layout.mpb_base[creek_my_ue] + CREEK_SHADOW_LINES;
    creek_mpb_zero(shadow + creek_layout.flagged,
                   CREEK_LINES(2 * CREEK_MAX_CORES * sizeof(uint32_t)));
    if (size > 2)
        creek_mpb_zero(shadow + creek_layout.collectives, CREEK_COLLECTIVE_LINES);
    creek_run_chip_barrier();
}
