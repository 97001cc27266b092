/* Part of <mpi.h>: groups, communicators, attributes and topologies. */
#ifndef CREEKBED_MPI_COMMUNICATORS_H
#define CREEKBED_MPI_COMMUNICATORS_H

/* Groups */
CREEK_MPI(MPI_Group_size, (MPI_Group group, int *size));
CREEK_MPI(MPI_Group_rank, (MPI_Group group, int *rank));
CREEK_MPI(MPI_Group_translate_ranks,
          (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
CREEK_MPI(MPI_Group_compare, (MPI_Group group1, MPI_Group group2, int *result));
CREEK_MPI(MPI_Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
CREEK_MPI(MPI_Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
CREEK_MPI(MPI_Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
CREEK_MPI(MPI_Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
CREEK_MPI(MPI_Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
CREEK_MPI(MPI_Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
CREEK_MPI(MPI_Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
CREEK_MPI(MPI_Group_free, (MPI_Group * group));

/* Communicators */
CREEK_MPI(MPI_Comm_size, (MPI_Comm comm, int *size));
CREEK_MPI(MPI_Comm_remote_size, (MPI_Comm comm, int *size));
CREEK_MPI(MPI_Comm_rank, (MPI_Comm comm, int *rank));
CREEK_MPI(MPI_Comm_group, (MPI_Comm comm, MPI_Group *group));
CREEK_MPI(MPI_Comm_remote_group, (MPI_Comm comm, MPI_Group *group));
CREEK_MPI(MPI_Comm_test_inter, (MPI_Comm comm, int *flag));
CREEK_MPI(MPI_Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result));
CREEK_MPI(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_idup, (MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request));
CREEK_MPI(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_split_type,
          (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm));
CREEK_MPI(MPI_Comm_free, (MPI_Comm * comm));
CREEK_MPI(MPI_Comm_set_name, (MPI_Comm comm, const char *name));
CREEK_MPI(MPI_Comm_get_name, (MPI_Comm comm, char *name, int *resultlen));
CREEK_MPI(MPI_Comm_set_info, (MPI_Comm comm, MPI_Info info));
CREEK_MPI(MPI_Comm_get_info, (MPI_Comm comm, MPI_Info *info));
CREEK_MPI(MPI_Intercomm_create, (MPI_Comm comm, int local_leader, MPI_Comm peer_comm,
                                 int remote_leader, int tag, MPI_Comm *newcomm));
CREEK_MPI(MPI_Intercomm_merge, (MPI_Comm comm, int high, MPI_Comm *newcomm));

/* Attributes */
CREEK_MPI(MPI_Comm_create_keyval, (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn,
                                   int *keyval, void *extra_state));
CREEK_MPI(MPI_Type_create_keyval, (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn,
                                   int *keyval, void *extra_state));
CREEK_MPI(MPI_Comm_free_keyval, (int *keyval));
CREEK_MPI(MPI_Type_free_keyval, (int *keyval));
CREEK_MPI(MPI_Comm_set_attr, (MPI_Comm comm, int keyval, void *value));
CREEK_MPI(MPI_Comm_get_attr, (MPI_Comm comm, int keyval, void *value, int *flag));
CREEK_MPI(MPI_Comm_delete_attr, (MPI_Comm comm, int keyval));
CREEK_MPI(MPI_Type_set_attr, (MPI_Datatype datatype, int keyval, void *value));
CREEK_MPI(MPI_Type_get_attr, (MPI_Datatype datatype, int keyval, void *value, int *flag));
CREEK_MPI(MPI_Type_delete_attr, (MPI_Datatype datatype, int keyval));

/* Topologies */
CREEK_MPI(MPI_Topo_test, (MPI_Comm comm, int *status));
CREEK_MPI(MPI_Dims_create, (int nnodes, int ndims, int dims[]));
CREEK_MPI(MPI_Cart_create, (MPI_Comm comm, int ndims, const int dims[], const int periods[],
                            int reorder, MPI_Comm *newcomm));
CREEK_MPI(MPI_Cart_map,
          (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank));
CREEK_MPI(MPI_Cartdim_get, (MPI_Comm comm, int *ndims));
CREEK_MPI(MPI_Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
CREEK_MPI(MPI_Cart_rank, (MPI_Comm comm, const int coords[], int *rank));
CREEK_MPI(MPI_Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
CREEK_MPI(MPI_Cart_shift, (MPI_Comm comm, int direction, int disp, int *source, int *dest));
CREEK_MPI(MPI_Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm));
CREEK_MPI(MPI_Graph_create, (MPI_Comm comm, int nnodes, const int index[], const int edges[],
                             int reorder, MPI_Comm *newcomm));
CREEK_MPI(MPI_Graph_map,
          (MPI_Comm comm, int nnodes, const int index[], const int edges[], int *newrank));
CREEK_MPI(MPI_Graphdims_get, (MPI_Comm comm, int *nnodes, int *nedges));
CREEK_MPI(MPI_Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]));
CREEK_MPI(MPI_Graph_neighbors_count, (MPI_Comm comm, int rank, int *nneighbors));
CREEK_MPI(MPI_Graph_neighbors, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]));
CREEK_MPI(MPI_Dist_graph_create_adjacent,
          (MPI_Comm comm, int indegree, const int sources[], const int sourceweights[],
           int outdegree, const int destinations[], const int destweights[], MPI_Info info,
           int reorder, MPI_Comm *newcomm));
CREEK_MPI(MPI_Dist_graph_create,
          (MPI_Comm comm, int n, const int sources[], const int degrees[], const int destinations[],
           const int weights[], MPI_Info info, int reorder, MPI_Comm *newcomm));
CREEK_MPI(MPI_Dist_graph_neighbors_count,
          (MPI_Comm comm, int *indegree, int *outdegree, int *weighted));
CREEK_MPI(MPI_Dist_graph_neighbors,
          (MPI_Comm comm, int maxindegree, int sources[], int sourceweights[], int maxoutdegree,
           int destinations[], int destweights[]));

/* MPI 1's names that later versions replaced */
CREEK_MPI(MPI_Keyval_create, (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn,
                              int *keyval, void *extra_state));
CREEK_MPI(MPI_Keyval_free, (int *keyval));
CREEK_MPI(MPI_Attr_put, (MPI_Comm comm, int keyval, void *value));
CREEK_MPI(MPI_Attr_get, (MPI_Comm comm, int keyval, void *value, int *flag));
CREEK_MPI(MPI_Attr_delete, (MPI_Comm comm, int keyval));

#endif
