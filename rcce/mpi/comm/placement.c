/* Minimises the sum of hops over a graph's edges. A depth-first path through the nodes is laid
 * along a serpentine path through the cores, in several ways. The best of these, or the identity,
 * is then improved by pairwise exchange until no exchange lowers the sum. */
#include "rcce/mpi/comm/placement.h"

#include "abi/mesh.h"

#include <limits.h>
#include <string.h>

#define NO_NODE    (-1)
#define TILE_COUNT (CREEK_MESH_COLUMNS * CREEK_MESH_ROWS)

/* A hop count for each tile. The hops from a tile to all cores add up to at most 192, so no sum
 * over a node's neighbours overflows its byte, and sums can be computed a word at a time. */
union tile_hops {
    uint8_t by_tile[TILE_COUNT];
    uint32_t words[TILE_COUNT / sizeof(uint32_t)];
};

struct mapping {
    const struct node_graph *graph;
    unsigned cores[CREEK_MAX_CORES];        /* by node */
    int nodes[CREEK_MAX_CORES];             /* by core, or NO_NODE */
    union tile_hops distances[TILE_COUNT];  /* by tile */
    union tile_hops costs[CREEK_MAX_CORES]; /* by node: the sum of its neighbours' `distances` */
};

/* A direction in the numbering of cores. */
struct axis {
    uint8_t size, stride;
};

static bool is_adjacent(const struct adjacency_list *list, int node)
{
    for (int i = 0; i < list->degree; i++)
        if (list->nodes[i] == node)
            return true;
    return false;
}

void creek_mpi_connect_nodes(struct node_graph *graph, int first, int second)
{
    struct adjacency_list *lists = graph->lists;
    if (first != second && !is_adjacent(&lists[second], first)) {
        lists[first].nodes[lists[first].degree++] = (uint8_t)second;
        lists[second].nodes[lists[second].degree++] = (uint8_t)first;
    }
}

/* Visits the nodes depth first, preferring the neighbour whose number is nearest, or farthest. In a
 * grid, the path then runs along the last dimension, or the first. */
static void order_nodes(const struct node_graph *graph, bool prefers_nearest, uint8_t path[])
{
    bool is_visited[CREEK_MAX_CORES] = {};
    for (int length = 0; length < graph->node_count; length++) {
        int best = INT_MAX; /* a score, with the node in the low byte */
        for (int back = length - 1; back >= 0 && best == INT_MAX; back--) {
            int from = path[back];
            const struct adjacency_list *list = &graph->lists[from];
            for (const uint8_t *node = list->nodes; node != list->nodes + list->degree; node++) {
                if (is_visited[*node])
                    continue;
                int score = __builtin_abs(*node - from) * (prefers_nearest ? 256 : -256) + *node;
                best = score < best ? score : best;
            }
        }
        if (best == INT_MAX)
            best = (int)((bool *)memchr(is_visited, false, sizeof is_visited) - is_visited);
        path[length] = (uint8_t)best;
        is_visited[path[length]] = true;
    }
}

/* Lists all cores along a serpentine path, on which axes[0] changes fastest. Each axis extends the
 * path so far by reversed copies of it, as in a reflected Gray code. */
static void order_cores(const struct axis axes[3], uint8_t path[])
{
    path[0] = 0;
    for (int axis = 0, length = 1; axis < 3; axis++)
        for (int copy = 1, copy_length = length; copy < axes[axis].size; copy++)
            for (int i = length - 1, first = length - copy_length; i >= first; i--)
                path[length++] = path[i] + axes[axis].stride;
}

static int get_hops(const union tile_hops *hops, unsigned core)
{
    return hops->by_tile[core / 2];
}

static const union tile_hops *get_distances(const struct mapping *mapping, unsigned core)
{
    return &mapping->distances[core / 2];
}

/* Returns twice the sum of hops with the nodes on `cores`, or stops once that reaches `limit`. */
static int count_hops(const struct mapping *mapping, const unsigned cores[], int limit)
{
    int hops = 0;
    for (int node = 0; node < mapping->graph->node_count && hops < limit; node++) {
        const struct adjacency_list *list = &mapping->graph->lists[node];
        for (const uint8_t *other = list->nodes; other != list->nodes + list->degree; other++)
            hops += get_hops(get_distances(mapping, cores[node]), cores[*other]);
    }
    return hops;
}

/* Permutes mapping->cores if a pair of paths has fewer hops. */
static void select_initial_mapping(struct mapping *mapping)
{
    const struct axis core = {2, 1}, column = {CREEK_MESH_COLUMNS, 2},
                      row = {CREEK_MESH_ROWS, 2 * CREEK_MESH_COLUMNS};
    const struct axis orders[][3] = {
        {core, row, column}, {core, column, row}, {row, core, column}, {column, core, row}};
    int best_hops = count_hops(mapping, mapping->cores, INT_MAX);
    for (int prefers_nearest = 0; prefers_nearest <= 1; prefers_nearest++) {
        uint8_t node_path[CREEK_MAX_CORES] = {}, core_path[CREEK_MAX_CORES] = {};
        unsigned trial[CREEK_MAX_CORES];
        order_nodes(mapping->graph, prefers_nearest, node_path);
        for (size_t order = 0; order < sizeof orders / sizeof *orders; order++) {
            order_cores(orders[order], core_path);
            for (int i = 0, step = 0; i < CREEK_MAX_CORES; i++)
                if (mapping->nodes[core_path[i]] != NO_NODE)
                    trial[node_path[step++]] = core_path[i];
            int hops = count_hops(mapping, trial, best_hops);
            if (hops < best_hops) {
                best_hops = hops;
                memcpy(mapping->cores, trial, sizeof trial);
            }
        }
    }
}

/* Puts `node` on `core`, whose distances replace `previous` in the costs of its neighbours. */
static void move_node(struct mapping *mapping, int node, const union tile_hops *previous,
                      unsigned core)
{
    const struct adjacency_list *list = &mapping->graph->lists[node];
    for (int i = 0; i < list->degree; i++) {
        uint32_t *costs = mapping->costs[list->nodes[i]].words;
#pragma GCC unroll 6
        for (size_t word = 0; word < TILE_COUNT / sizeof(uint32_t); word++)
            costs[word] += get_distances(mapping, core)->words[word] - previous->words[word];
    }
    mapping->cores[node] = core;
    mapping->nodes[core] = node;
}

/* Exchanges `node` with the node on core `to`, if there is one and that lowers the sum. */
static bool try_exchange(struct mapping *mapping, int node, unsigned to)
{
    int other = mapping->nodes[to];
    if (other == NO_NODE)
        return false;
    unsigned from = mapping->cores[node];
    int gain = get_hops(&mapping->costs[node], from) - get_hops(&mapping->costs[node], to) +
               get_hops(&mapping->costs[other], to) - get_hops(&mapping->costs[other], from);
    /* An edge between the two keeps its length, but the costs count it as 0. */
    if (gain <= 0 || (gain <= 2 * get_hops(get_distances(mapping, from), to) &&
                      is_adjacent(&mapping->graph->lists[node], other)))
        return false;
    move_node(mapping, node, get_distances(mapping, from), to);
    move_node(mapping, other, get_distances(mapping, to), from);
    return true;
}

/* Tries to exchange `node` onto each tile where it costs less. That finds every exchange that
 * lowers the sum, from one of its two nodes. */
static bool improve_node(struct mapping *mapping, int node)
{
    int cost = get_hops(&mapping->costs[node], mapping->cores[node]);
    for (unsigned tile = 0; tile < TILE_COUNT; tile++)
        if (mapping->costs[node].by_tile[tile] < cost &&
            (try_exchange(mapping, node, 2 * tile) || try_exchange(mapping, node, 2 * tile + 1)))
            return true;
    return false;
}

int creek_mpi_select_node(const struct comm *comm, const struct node_graph *graph)
{
    int count = graph->node_count;
    struct mapping mapping = {.graph = graph};
    for (int tile = 0; tile < TILE_COUNT; tile++)
#pragma GCC unroll 24
        for (int other = 0; other < TILE_COUNT; other++)
            mapping.distances[tile].by_tile[other] = (uint8_t)creek_count_hops(2 * tile, 2 * other);
    memset(mapping.nodes, NO_NODE, sizeof mapping.nodes);
    for (int rank = 0; rank < count; rank++) {
        mapping.cores[rank] = creek_boot.core_of_ue[comm->local.ue[rank]];
        mapping.nodes[mapping.cores[rank]] = rank;
    }
    select_initial_mapping(&mapping);
    for (int node = 0; node < count; node++)
        move_node(&mapping, node, &(union tile_hops){}, mapping.cores[node]);
    for (int i = 0, stable_count = 0; stable_count < count; i = i + 1 < count ? i + 1 : 0)
        stable_count = improve_node(&mapping, i) ? 0 : stable_count + 1;
    return mapping.nodes[creek_my_core];
}
