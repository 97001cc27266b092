/* Where cores, tiles and memory controllers lie on the 6x4 mesh. */
#ifndef ABI_MESH_H
#define ABI_MESH_H

#define CREEK_MESH_COLUMNS     6
#define CREEK_MESH_ROWS        4
#define CREEK_CONTROLLER_CORES 12

static inline int creek_get_tile(int core)
{
    return core / 2;
}

static inline int creek_get_column(int core)
{
    return creek_get_tile(core) % CREEK_MESH_COLUMNS;
}

static inline int creek_get_row(int core)
{
    return creek_get_tile(core) / CREEK_MESH_COLUMNS;
}

static inline int creek_count_hops(int core, int other)
{
    return __builtin_abs(creek_get_column(core) - creek_get_column(other)) +
           __builtin_abs(creek_get_row(core) - creek_get_row(other));
}

/* sccMerge's default: each quadrant uses the controller at its edge. */
static inline int creek_get_controller(int core)
{
    return creek_get_row(core) / 2 * 2 + creek_get_column(core) / 3;
}

static inline int creek_get_controller_position(int core)
{
    return creek_get_row(core) % 2 * 6 + core % 6;
}

#endif
