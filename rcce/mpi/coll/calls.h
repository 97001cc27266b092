/* The table of MPI's collectives, for files that define COLLECTIVE and then include it. A row has:
 *
 *   - the names of the blocking, the non-blocking and the persistent call;
 *   - the parameters before the communicator;
 *   - an expression that checks them into `call`.
 *
 * FAST_COLLECTIVE marks those whose blocking call is written out. */
#ifndef FAST_COLLECTIVE
#define FAST_COLLECTIVE COLLECTIVE
#endif

FAST_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, MPI_Barrier_init, (), creek_mpi_check_barrier(call))
FAST_COLLECTIVE(MPI_Bcast, MPI_Ibcast, MPI_Bcast_init,
                (void *buf, int count, MPI_Datatype datatype, int root),
                creek_mpi_check_bcast(call, buf, count, datatype, root))
COLLECTIVE(MPI_Gather, MPI_Igather, MPI_Gather_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype, int root),
           creek_mpi_check_rooted(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                  EQUAL_BLOCKS(recvbuf, recvcount, recvtype), root))
COLLECTIVE(MPI_Gatherv, MPI_Igatherv, MPI_Gatherv_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
            const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root),
           creek_mpi_check_rooted(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                  V_BLOCKS(recvbuf, recvcounts, displs, recvtype), root))
COLLECTIVE(MPI_Scatter, MPI_Iscatter, MPI_Scatter_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype, int root),
           creek_mpi_check_rooted(call, EQUAL_BLOCKS(sendbuf, sendcount, sendtype),
                                  ONE_BLOCK(recvbuf, recvcount, recvtype), root))
COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, MPI_Scatterv_init,
           (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype,
            void *recvbuf, int recvcount, MPI_Datatype recvtype, int root),
           creek_mpi_check_rooted(call, V_BLOCKS(sendbuf, sendcounts, displs, sendtype),
                                  ONE_BLOCK(recvbuf, recvcount, recvtype), root))
COLLECTIVE(MPI_Allgather, MPI_Iallgather, MPI_Allgather_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype),
           creek_mpi_check_exchange(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                    EQUAL_BLOCKS(recvbuf, recvcount, recvtype)))
COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, MPI_Allgatherv_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
            const int recvcounts[], const int displs[], MPI_Datatype recvtype),
           creek_mpi_check_exchange(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                    V_BLOCKS(recvbuf, recvcounts, displs, recvtype)))
COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, MPI_Alltoall_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype),
           creek_mpi_check_exchange(call, EQUAL_BLOCKS(sendbuf, sendcount, sendtype),
                                    EQUAL_BLOCKS(recvbuf, recvcount, recvtype)))
COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, MPI_Alltoallv_init,
           (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
            void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype),
           creek_mpi_check_exchange(call, V_BLOCKS(sendbuf, sendcounts, sdispls, sendtype),
                                    V_BLOCKS(recvbuf, recvcounts, rdispls, recvtype)))
COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, MPI_Alltoallw_init,
           (const void *sendbuf, const int sendcounts[], const int sdispls[],
            const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
            const int rdispls[], const MPI_Datatype recvtypes[]),
           creek_mpi_check_exchange(call, W_BLOCKS(sendbuf, sendcounts, sdispls, sendtypes),
                                    W_BLOCKS(recvbuf, recvcounts, rdispls, recvtypes)))
COLLECTIVE(MPI_Reduce, MPI_Ireduce, MPI_Reduce_init,
           (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
            int root),
           creek_mpi_check_reduce(call, sendbuf, recvbuf, count, datatype, op, root))
FAST_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, MPI_Allreduce_init,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op),
                creek_mpi_check_vectors(call, sendbuf, count, recvbuf, count, datatype, op))
COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, MPI_Reduce_scatter_init,
           (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype,
            MPI_Op op),
           creek_mpi_check_reduce_scatter(call, sendbuf, recvbuf, recvcounts, NO_COUNT, datatype,
                                          op))
COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, MPI_Reduce_scatter_block_init,
           (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op),
           creek_mpi_check_reduce_scatter(call, sendbuf, recvbuf, NULL, recvcount, datatype, op))
COLLECTIVE(MPI_Scan, MPI_Iscan, MPI_Scan_init,
           (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op),
           creek_mpi_check_scan(call, sendbuf, recvbuf, count, datatype, op, true))
COLLECTIVE(MPI_Exscan, MPI_Iexscan, MPI_Exscan_init,
           (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op),
           creek_mpi_check_scan(call, sendbuf, recvbuf, count, datatype, op, false))
COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, MPI_Neighbor_allgather_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype),
           creek_mpi_check_neighbors(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                     EQUAL_BLOCKS(recvbuf, recvcount, recvtype)))
COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, MPI_Neighbor_allgatherv_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
            const int recvcounts[], const int displs[], MPI_Datatype recvtype),
           creek_mpi_check_neighbors(call, ONE_BLOCK(sendbuf, sendcount, sendtype),
                                     V_BLOCKS(recvbuf, recvcounts, displs, recvtype)))
COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, MPI_Neighbor_alltoall_init,
           (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
            MPI_Datatype recvtype),
           creek_mpi_check_neighbors(call, EQUAL_BLOCKS(sendbuf, sendcount, sendtype),
                                     EQUAL_BLOCKS(recvbuf, recvcount, recvtype)))
COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, MPI_Neighbor_alltoallv_init,
           (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
            void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype),
           creek_mpi_check_neighbors(call, V_BLOCKS(sendbuf, sendcounts, sdispls, sendtype),
                                     V_BLOCKS(recvbuf, recvcounts, rdispls, recvtype)))
COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, MPI_Neighbor_alltoallw_init,
           (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
            const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
            const MPI_Aint rdispls[], const MPI_Datatype recvtypes[]),
           creek_mpi_check_neighbors(call, W_BLOCKS(sendbuf, sendcounts, sdispls, sendtypes),
                                     W_BLOCKS(recvbuf, recvcounts, rdispls, recvtypes)))

#undef COLLECTIVE
#undef FAST_COLLECTIVE
