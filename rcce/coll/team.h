/* Groups and teams. A group is only a list of UEs. A team is the state that makes a group's
 * collectives fast: two barrier lines and a ring of mailbox lines on each member. All groups of all
 * UEs share one team; a smaller group gets one at its first collective, if any is left. */
#ifndef RCCE_COLL_TEAM_H
#define RCCE_COLL_TEAM_H

#include "rcce/coll/grid.h"
#include "rcce/coll/sync_word.h"
#include "rcce/core/layout.h"

struct creek_group {
    int size;
    int rank;
    const int *ue;    /* by rank */
    uint32_t context; /* added to every signature */
    /* The result of the last lookup, which calls update. It holds while the generations agree. */
    struct creek_team *team;
    uint32_t generation;
};

/* Some members of a team, as one of them sees them. */
struct creek_member_list {
    uint8_t count, own_index;
    uint8_t ue[CREEK_MAX_ROWS];
};

#define CREEK_MAX_LEVELS 4
/* Two barrier lines and a ring. That of all UEs is twice as long: allreduces need no barrier. */
#define CREEK_TEAM_LINES       (2u + CREEK_MAX_LEVELS)
#define CREEK_WORLD_RING_LINES (2u * CREEK_MAX_LEVELS)
/* From a line of a core's MPB to its DRAM shadow. */
#define CREEK_SHADOW_LINES (CREEK_MPB_SHADOW_STRIDE / CREEK_LINE_BYTES)

/* All members hold the same counters. Members are indexed in the order of their UEs. */
struct creek_team {
    alignas(CREEK_LINE_BYTES) uint32_t barrier_count;
    uint32_t sequence;                 /* in a sync word's bits */
    uint32_t generation;               /* counts the times that it was freed */
    int16_t row_length, column_length; /* of the barrier's stages; a row of one has no stage */
    uint32_t free_lines;               /* mailbox lines that no member still reads */
    uint32_t line_count;               /* of the mailbox ring */
    uint32_t next_line, mailbox_phase;
    struct creek_barrier_flags {
        volatile uint32_t *row, *column;
        volatile uint32_t *first_flag, *column_flag; /* this member's; equal without rows */
    } flags[2];                                      /* by parity */
    uint32_t end_line;                               /* of the mailbox ring, from each MPB base */
    uint32_t level_count;
    struct creek_member_list levels[CREEK_MAX_LEVELS]; /* of a reduction */
    struct creek_member_list row, column;
    uint8_t column_count;
    uint8_t parent[CREEK_MAX_CORES]; /* in a broadcast, by the root's UE */
};

/* Every UE, in order. Its team is creek_chip_team, or NULL on one UE or if teams are disabled. */
extern struct creek_group creek_world_group;
extern struct creek_team creek_chip_team;

/* `id` is equal on all members, and tells communicators with the same members apart. */
static inline struct creek_group creek_make_group(int size, int rank, const int *ue, uint32_t id)
{
    /* An odd factor keeps distinct ids distinct, and far from each other's lengths. */
    return (struct creek_group){size,
                                rank,
                                ue,
                                id * 0x9E3779U << CREEK_SIGNATURE_SHIFT,
                                size == creek_world_group.size ? creek_world_group.team : NULL,
                                0};
}

/* Looks the team of `group` up by its members, and stores it there. Returns NULL if it has none. */
CREEK_IN_REGISTERS struct creek_team *creek_find_team(const struct creek_group *group);

static inline struct creek_team *creek_get_team(const struct creek_group *group)
{
    return __builtin_expect(group->team != NULL && group->team->generation == group->generation, 1)
               ? group->team
               : creek_find_team(group);
}

/* Sets up `team` for `group`, in zeroed lines of each MPB: a ring of `line_count` from
 * `ring_line`, and two from `barrier_line`, or the MPB's first if that is 0. The next three fill
 * their parts. */
void creek_init_team(struct creek_team *team, const struct creek_group *group,
                     uint32_t barrier_line, uint32_t ring_line, uint32_t line_count);
void creek_plan_barrier(struct creek_team *team, uint32_t barrier_line);
void creek_plan_broadcast_tree(struct creek_team *team, const struct creek_grid *grid,
                               const uint8_t *ues);
void creek_plan_reduction_levels(struct creek_team *team);

/* Collective over `group`, which has no team, and a barrier. Returns NULL if no team is left. */
struct creek_team *creek_create_team(const struct creek_group *group, uint32_t signature);

/* Collective over `group`. If that has all UEs, frees the teams of all smaller groups. */
void creek_release_teams(const struct creek_group *group);

/* Begins a collective of `team`, and returns the sync word for all its steps. */
static inline uint32_t creek_advance_sequence(struct creek_team *team, uint32_t signature)
{
    team->sequence = (team->sequence + CREEK_SYNC_SEQUENCE_STEP) & CREEK_SYNC_SEQUENCE;
    return signature | team->sequence;
}

/* The barriers return when all of two or more members have called them, with the members' sync
 * words merged as creek_wait_for_sync_word does. What they wrote before is then readable. */
CREEK_IN_REGISTERS uint32_t creek_barrier_two_level(struct creek_team *team, uint32_t sync_word);
uint32_t creek_barrier_dissemination(const struct creek_group *group, uint32_t sync_word);

/* creek_barrier for creek_world_group, which must have a team, with no call in between. */
static inline void creek_run_chip_barrier(void)
{
    creek_barrier_two_level(
        &creek_chip_team,
        creek_advance_sequence(&creek_chip_team, creek_make_signature(CREEK_BARRIER, 0, 0)));
}

/* Ends the run if a member waits in a barrier of the collective that `sync_word` belongs to, with
 * another signature. For members that wait on a mailbox line, and so would not notice. */
void creek_check_barrier_flags(const struct creek_team *team, uint32_t sync_word);

#endif
