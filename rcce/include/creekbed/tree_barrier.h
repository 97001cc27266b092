/* RWTH's tree barrier. RCCE.h includes this only under -DAIR, because programs for Intel's RCCE may
 * have a tree_t of their own. */
#ifndef CREEKBED_TREE_BARRIER_H
#define CREEKBED_TREE_BARRIER_H

#include "../RCCE.h" /* NOLINT(misc-header-include-cycle): it includes this last */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tree_s {
    int parent; /* a UE, or -1 at the root */
    int num_children;
    int child[RCCE_MAXNP];
} tree_t;

int RCCE_tree_init(RCCE_COMM *comm, tree_t *tree, int fanout);
int RCCE_tree_barrier(RCCE_COMM *comm, tree_t *tree);

#ifdef __cplusplus
}
#endif

#endif
