/* Part of <mpi.h>: collective calls and reduction operations. */
#ifndef CREEKBED_MPI_COLLECTIVES_H
#define CREEKBED_MPI_COLLECTIVES_H

#pragma GCC system_header /* so that -ansi -pedantic accepts a variadic macro */

/* Declares a blocking collective, its non-blocking form, and its persistent form of MPI 4.0. */
#define CREEK_MPI_COLLECTIVE(blocking, nonblocking, persistent, ...)                               \
    CREEK_MPI(blocking, (__VA_ARGS__));                                                            \
    CREEK_MPI(nonblocking, (__VA_ARGS__, MPI_Request * request));                                  \
    CREEK_MPI(persistent, (__VA_ARGS__, MPI_Info info, MPI_Request * request))

CREEK_MPI_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, MPI_Barrier_init, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Bcast, MPI_Ibcast, MPI_Bcast_init, void *buf, int count,
                     MPI_Datatype datatype, int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Gather, MPI_Igather, MPI_Gather_init, const void *sendbuf, int sendcount,
                     MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                     int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Gatherv, MPI_Igatherv, MPI_Gatherv_init, const void *sendbuf,
                     int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Scatter, MPI_Iscatter, MPI_Scatter_init, const void *sendbuf,
                     int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, MPI_Scatterv_init, const void *sendbuf,
                     const int sendcounts[], const int displs[], MPI_Datatype sendtype,
                     void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Allgather, MPI_Iallgather, MPI_Allgather_init, const void *sendbuf,
                     int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, MPI_Allgatherv_init, const void *sendbuf,
                     int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, MPI_Alltoall_init, const void *sendbuf,
                     int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, MPI_Alltoallv_init, const void *sendbuf,
                     const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const int recvcounts[], const int rdispls[],
                     MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, MPI_Alltoallw_init, const void *sendbuf,
                     const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
                     void *recvbuf, const int recvcounts[], const int rdispls[],
                     const MPI_Datatype recvtypes[], MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Reduce, MPI_Ireduce, MPI_Reduce_init, const void *sendbuf, void *recvbuf,
                     int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, MPI_Allreduce_init, const void *sendbuf,
                     void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, MPI_Reduce_scatter_init,
                     const void *sendbuf, void *recvbuf, const int recvcounts[],
                     MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                     MPI_Reduce_scatter_block_init, const void *sendbuf, void *recvbuf,
                     int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Scan, MPI_Iscan, MPI_Scan_init, const void *sendbuf, void *recvbuf,
                     int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Exscan, MPI_Iexscan, MPI_Exscan_init, const void *sendbuf, void *recvbuf,
                     int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, MPI_Neighbor_allgather_init,
                     const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                     int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                     MPI_Neighbor_allgatherv_init, const void *sendbuf, int sendcount,
                     MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, MPI_Neighbor_alltoall_init,
                     const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                     int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, MPI_Neighbor_alltoallv_init,
                     const void *sendbuf, const int sendcounts[], const int sdispls[],
                     MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm);
CREEK_MPI_COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, MPI_Neighbor_alltoallw_init,
                     const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm);

#undef CREEK_MPI_COLLECTIVE

/* Operations */
CREEK_MPI(MPI_Reduce_local,
          (const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op));
CREEK_MPI(MPI_Op_create, (MPI_User_function * function, int commute, MPI_Op *op));
CREEK_MPI(MPI_Op_commutative, (MPI_Op op, int *commute));
CREEK_MPI(MPI_Op_free, (MPI_Op * op));

#endif
