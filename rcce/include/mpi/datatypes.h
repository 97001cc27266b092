/* Part of <mpi.h>: datatypes and packing. */
#ifndef CREEKBED_MPI_DATATYPES_H
#define CREEKBED_MPI_DATATYPES_H

CREEK_MPI(MPI_Type_contiguous, (int count, MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_vector,
          (int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_hvector, (int count, int blocklength, MPI_Aint stride,
                                    MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_indexed, (int count, const int blocklengths[], const int displacements[],
                             MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_hindexed,
          (int count, const int blocklengths[], const MPI_Aint displacements[],
           MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_indexed_block, (int count, int blocklength, const int displacements[],
                                          MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_hindexed_block,
          (int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype,
           MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_struct,
          (int count, const int blocklengths[], const MPI_Aint displacements[],
           const MPI_Datatype types[], MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_subarray,
          (int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
           MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_resized,
          (MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_darray, (int size, int rank, int ndims, const int gsizes[],
                                   const int distribs[], const int dargs[], const int psizes[],
                                   int order, MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_f90_integer, (int r, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_f90_real, (int p, int r, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_create_f90_complex, (int p, int r, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_match_size, (int typeclass, int size, MPI_Datatype *datatype));
CREEK_MPI(MPI_Type_dup, (MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_commit, (MPI_Datatype * datatype));
CREEK_MPI(MPI_Type_free, (MPI_Datatype * datatype));
CREEK_MPI(MPI_Type_size, (MPI_Datatype datatype, int *size));
CREEK_MPI(MPI_Type_size_x, (MPI_Datatype datatype, MPI_Count *size));
CREEK_MPI(MPI_Type_get_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent));
CREEK_MPI(MPI_Type_get_true_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent));
CREEK_MPI(MPI_Type_get_extent_x, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent));
CREEK_MPI(MPI_Type_get_true_extent_x, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent));
CREEK_MPI(MPI_Type_get_envelope, (MPI_Datatype datatype, int *num_integers, int *num_addresses,
                                  int *num_datatypes, int *combiner));
CREEK_MPI(MPI_Type_get_contents,
          (MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
           int integers[], MPI_Aint addresses[], MPI_Datatype datatypes[]));
CREEK_MPI(MPI_Type_set_name, (MPI_Datatype datatype, const char *name));
CREEK_MPI(MPI_Type_get_name, (MPI_Datatype datatype, char *name, int *resultlen));
CREEK_MPI(MPI_Get_address, (const void *location, MPI_Aint *address));
CREEK_MPI(MPI_Pack, (const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,
                     int outsize, int *position, MPI_Comm comm));
CREEK_MPI(MPI_Unpack, (const void *inbuf, int insize, int *position, void *outbuf, int outcount,
                       MPI_Datatype datatype, MPI_Comm comm));
CREEK_MPI(MPI_Pack_size, (int incount, MPI_Datatype datatype, MPI_Comm comm, int *size));
CREEK_MPI(MPI_Pack_external,
          (const char datarep[], const void *inbuf, int incount, MPI_Datatype datatype,
           void *outbuf, MPI_Aint outsize, MPI_Aint *position));
CREEK_MPI(MPI_Unpack_external,
          (const char datarep[], const void *inbuf, MPI_Aint insize, MPI_Aint *position,
           void *outbuf, int outcount, MPI_Datatype datatype));
CREEK_MPI(MPI_Pack_external_size,
          (const char datarep[], int incount, MPI_Datatype datatype, MPI_Aint *size));
CREEK_MPI(MPI_Get_elements_x, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
CREEK_MPI(MPI_Status_set_elements, (MPI_Status * status, MPI_Datatype datatype, int count));
CREEK_MPI(MPI_Status_set_elements_x, (MPI_Status * status, MPI_Datatype datatype, MPI_Count count));
MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp), PMPI_Aint_add(MPI_Aint base, MPI_Aint disp);
MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2),
    PMPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2);

/* MPI 1's names that later versions replaced */
CREEK_MPI(MPI_Address, (const void *location, MPI_Aint *address));
CREEK_MPI(MPI_Type_hvector, (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                             MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_hindexed, (int count, const int blocklengths[], const MPI_Aint displacements[],
                              MPI_Datatype oldtype, MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_struct, (int count, const int blocklengths[], const MPI_Aint displacements[],
                            const MPI_Datatype types[], MPI_Datatype *newtype));
CREEK_MPI(MPI_Type_extent, (MPI_Datatype datatype, MPI_Aint *extent));
CREEK_MPI(MPI_Type_lb, (MPI_Datatype datatype, MPI_Aint *displacement));
CREEK_MPI(MPI_Type_ub, (MPI_Datatype datatype, MPI_Aint *displacement));

#endif
