/* Wrong arguments give the right class, once, through the right communicator's handler. */
#include "tests/mpi/support/world.h"

static int report_count, reported_code;
static MPI_Comm reported_comm, comm;
static int number, buffer[MAX_RANKS];

static void record_error(MPI_Comm *error_comm, int *code, ...)
{
    report_count++;
    reported_code = *code;
    reported_comm = *error_comm;
}

#define EXPECT(call, class, error_comm)                                                            \
    do {                                                                                           \
        report_count = 0;                                                                          \
        CHECK_EQUAL(call, class);                                                                  \
        CHECK(report_count == 1 && reported_code == (class) && reported_comm == (error_comm));     \
    } while (0)

static void check_communicators(void)
{
    MPI_Group group;
    MPI_Comm created = duplicate_comm(comm);
    MPI_Comm stale = created;
    MPI_Comm_free(&created);
    MPI_Comm_group(comm, &group);
    EXPECT(MPI_Comm_compare(MPI_COMM_NULL, comm, &number), MPI_ERR_COMM, WORLD);
    EXPECT(MPI_Comm_compare(comm, MPI_COMM_NULL, &number), MPI_ERR_COMM, comm);
    EXPECT(MPI_Comm_compare(comm, WORLD, NULL), MPI_ERR_ARG, comm);
    EXPECT(MPI_Comm_size(stale, &number), MPI_ERR_COMM, WORLD);
    EXPECT(MPI_Comm_rank(MPI_INT, &number), MPI_ERR_COMM, WORLD);
    EXPECT(MPI_Comm_free(&(MPI_Comm){WORLD}), MPI_ERR_COMM, WORLD);
    EXPECT(MPI_Comm_remote_size(comm, &number), MPI_ERR_COMM, comm);
    EXPECT(MPI_Comm_split(comm, -5, 0, &created), MPI_ERR_ARG, comm);
    EXPECT(MPI_Comm_create(comm, MPI_GROUP_NULL, &created), MPI_ERR_GROUP, comm);
    EXPECT(MPI_Group_incl(group, 2, (int[]){1, 1}, &group), MPI_ERR_RANK, WORLD);
    EXPECT(MPI_Group_range_incl(group, 1, (int[][3]){{0, 1, 0}}, &group), MPI_ERR_ARG, WORLD);
    EXPECT(MPI_Comm_set_attr(comm, MPI_TAG_UB, NULL), MPI_ERR_KEYVAL, comm);
    EXPECT(MPI_Cartdim_get(comm, &number), MPI_ERR_TOPOLOGY, comm);
    created = WORLD;
    EXPECT(MPI_Cart_create(comm, 1, (int[]){world_size + 1}, buffer, false, &created), MPI_ERR_ARG,
           comm);
    CHECK_EQUAL(created, MPI_COMM_NULL);
    created = WORLD;
    EXPECT(MPI_Graph_create(comm, world_size + 1, buffer, buffer, false, &created), MPI_ERR_ARG,
           comm);
    CHECK_EQUAL(created, MPI_COMM_NULL);
    EXPECT(MPI_Dims_create(7, 2, (int[]){2, 0}), MPI_ERR_DIMS, WORLD);
    EXPECT(MPI_Init(NULL, NULL), MPI_ERR_OTHER, WORLD);
}

static void check_messages(void)
{
    MPI_Datatype type;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Type_contiguous(2, MPI_INT, &type);
    EXPECT(MPI_Send(NULL, 1, MPI_INT, 0, 0, comm), MPI_ERR_BUFFER, comm);
    EXPECT(MPI_Send(buffer, -1, MPI_INT, 0, 0, comm), MPI_ERR_COUNT, comm);
    EXPECT(MPI_Send(buffer, INT32_MAX, MPI_INT, 0, 0, comm), MPI_ERR_COUNT, comm);
    EXPECT(MPI_Send(buffer, 1, type, 0, 0, comm), MPI_ERR_TYPE, comm);
    EXPECT(MPI_Send(buffer, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm), MPI_ERR_RANK, comm);
    EXPECT(MPI_Send(buffer, 1, MPI_INT, 0, MPI_ANY_TAG, comm), MPI_ERR_TAG, comm);
    EXPECT(MPI_Recv(buffer, 1, MPI_INT, world_size, 0, comm, statuses), MPI_ERR_RANK, comm);
    EXPECT(MPI_Recv(buffer, 1, MPI_SUM, 0, 0, comm, statuses), MPI_ERR_TYPE, comm);
    EXPECT(MPI_Isend(buffer, 1, MPI_INT, 0, 0, comm, NULL), MPI_ERR_ARG, comm);
    EXPECT(MPI_Bsend(buffer, 1, MPI_INT, 0, 0, comm), MPI_ERR_BUFFER, comm);
    EXPECT(MPI_Wait(&(MPI_Request){12345}, statuses), MPI_ERR_REQUEST, WORLD);
    EXPECT(MPI_Pack(buffer, 2, MPI_INT, buffer + 2, 7, &(int){0}, comm), MPI_ERR_TRUNCATE, comm);
    EXPECT(MPI_Type_contiguous(INT32_MAX, type, &type), MPI_ERR_COUNT, WORLD);
    EXPECT(MPI_Type_free(&(MPI_Datatype){MPI_INT}), MPI_ERR_TYPE, WORLD);

    MPI_Isend(buffer, 2, MPI_INT, world_rank, 0, comm, &requests[0]);
    MPI_Irecv(&number, 1, MPI_INT, world_rank, 0, comm, &requests[1]);
    EXPECT(MPI_Start(requests), MPI_ERR_REQUEST, comm);
    EXPECT(MPI_Waitall(2, requests, statuses), MPI_ERR_IN_STATUS, comm);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
}

static void check_collectives(void)
{
    EXPECT(MPI_Bcast(buffer, 1, MPI_INT, world_size, comm), MPI_ERR_ROOT, comm);
    EXPECT(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, comm), MPI_ERR_BUFFER, comm);
    EXPECT(MPI_Allreduce(buffer, buffer, 1, MPI_INT, MPI_SUM, comm), MPI_ERR_BUFFER, comm);
    EXPECT(MPI_Allreduce(buffer, &number, 1, MPI_FLOAT, MPI_BAND, comm), MPI_ERR_OP, comm);
    EXPECT(MPI_Scan(buffer, &number, 1, MPI_INT, MPI_OP_NULL, comm), MPI_ERR_OP, comm);
    EXPECT(MPI_Allgather(&number, 1, MPI_INT, buffer, 1, MPI_CHAR, comm), MPI_ERR_TRUNCATE, comm);
    EXPECT(MPI_Allgatherv(&number, 1, MPI_INT, buffer, NULL, NULL, MPI_INT, comm), MPI_ERR_ARG,
           comm);
}

static void check_info(void)
{
    MPI_Info info;
    MPI_Info copy;
    char text[MPI_MAX_ERROR_STRING];
    void *memory;
    MPI_Info_create(&info);
    MPI_Info_set(info, "first", "old");
    MPI_Info_set(info, "second", "2");
    MPI_Info_set(info, "first", "newer");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "first");
    MPI_Info_get_nthkey(info, 0, text);
    MPI_Info_get_nkeys(info, &number);
    CHECK(strcmp(text, "second") == 0 && number == 1);
    EXPECT(MPI_Info_get_nthkey(info, -1, text), MPI_ERR_ARG, WORLD);
    EXPECT(MPI_Info_delete(info, "first"), MPI_ERR_INFO_NOKEY, WORLD);
    EXPECT(MPI_Info_set(info, "", "x"), MPI_ERR_INFO_KEY, WORLD);
    MPI_Info_free(&info);
    EXPECT(MPI_Info_get_nkeys(info, &number), MPI_ERR_INFO, WORLD);
    MPI_Info_get_nthkey(copy, 0, text);
    CHECK(strcmp(text, "first") == 0);
    MPI_Info_get(copy, "first", 3, text, &number);
    CHECK(number && strcmp(text, "new") == 0);
    EXPECT(MPI_Alloc_mem(INT32_MAX, copy, &memory), MPI_ERR_NO_MEM, WORLD);
    CHECK(MPI_Alloc_mem(100, copy, &memory) == MPI_SUCCESS && MPI_Free_mem(memory) == MPI_SUCCESS);
    MPI_Error_string(MPI_ERR_RANK, text, &number);
    CHECK(strcmp(text, "MPI_ERR_RANK: invalid rank") == 0);
}

static void check_user_codes(void)
{
    int error_class;
    int code;
    int *last_code;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_class(&error_class);
    MPI_Add_error_code(error_class, &code);
    MPI_Add_error_string(code, "matrix is singular");
    MPI_Error_class(code, &number);
    CHECK(number == error_class && error_class > MPI_ERR_LASTCODE);
    MPI_Error_string(code, text, &number);
    CHECK(strcmp(text, "matrix is singular") == 0);
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, (void *)&last_code, &number);
    CHECK_EQUAL(*last_code, code);
    MPI_Comm_call_errhandler(comm, code);
    CHECK(reported_code == code && reported_comm == comm);
    EXPECT(MPI_Add_error_string(MPI_ERR_RANK, "x"), MPI_ERR_ARG, WORLD);
    EXPECT(MPI_Error_class(code + 1, &number), MPI_ERR_ARG, WORLD);
    for (code = MPI_SUCCESS; code <= MPI_ERR_LASTCODE; code++)
        CHECK(MPI_Error_string(code, text, &number) == MPI_SUCCESS &&
              strncmp(text, "MPI_", 4) == 0);
}

static void check_processes(void)
{
    MPI_Comm created = comm;
    int codes[3] = {};
    char port[MPI_MAX_PORT_NAME];
    EXPECT(MPI_Comm_spawn("worker", MPI_ARGV_NULL, world_rank == 0 ? 2 : 0, MPI_INFO_NULL, 0, comm,
                          &created, codes),
           MPI_ERR_SPAWN, comm);
    CHECK(created == MPI_COMM_NULL && codes[1] == MPI_ERR_SPAWN && codes[2] == MPI_SUCCESS);
    EXPECT(MPI_Open_port(MPI_INFO_NULL, port), MPI_ERR_PORT, WORLD);
    EXPECT(MPI_Comm_connect("port", MPI_INFO_NULL, 0, comm, &created), MPI_ERR_PORT, comm);
    EXPECT(MPI_Lookup_name("service", MPI_INFO_NULL, port), MPI_ERR_NAME, WORLD);
    created = duplicate_comm(comm);
    CHECK(MPI_Comm_disconnect(&created) == MPI_SUCCESS && created == MPI_COMM_NULL);
}

/* Its errors reach no handler. */
static void check_tool_interface(void)
{
    MPI_T_pvar_session session;
    report_count = 0;
    CHECK_EQUAL(MPI_T_cvar_get_num(&number), MPI_T_ERR_NOT_INITIALIZED);
    CHECK_EQUAL(MPI_T_init_thread(MPI_THREAD_SINGLE, &number), MPI_SUCCESS);
    CHECK(MPI_T_pvar_get_num(&number) == MPI_SUCCESS && number == 0);
    CHECK_EQUAL(MPI_T_cvar_get_index("name", &number), MPI_T_ERR_INVALID_NAME);
    MPI_T_pvar_session_create(&session);
    CHECK_EQUAL(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
    MPI_T_pvar_session_free(&session);
    CHECK_EQUAL(MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES), MPI_T_ERR_INVALID_SESSION);
    CHECK(MPI_T_finalize() == MPI_SUCCESS && report_count == 0);
}

static void check_environment(void)
{
    char text[MPI_MAX_INFO_VAL + 1];
    MPI_Info_get(MPI_INFO_ENV, "argv", MPI_MAX_INFO_VAL, text, &number);
    CHECK(number && strcmp(text, "first second") == 0);
    MPI_Info_get(MPI_INFO_ENV, "maxprocs", MPI_MAX_INFO_VAL, text, &number);
    CHECK(number && strtol(text, NULL, 10) == world_size);
    EXPECT(MPI_Info_free(&(MPI_Info){MPI_INFO_ENV}), MPI_ERR_INFO, WORLD);

    MPI_Status status = {.MPI_TAG = 5};
    MPI_Status copy;
    MPI_Fint integers[sizeof status / sizeof(MPI_Fint)];
    MPI_Status_set_elements(&status, MPI_INT, 3);
    MPI_Status_c2f(&status, integers);
    MPI_Status_f2c(integers, &copy);
    CHECK(copy.MPI_TAG == 5 && get_count(&copy, MPI_INT) == 3);
    CHECK_EQUAL(MPI_Comm_f2c(MPI_Comm_c2f(comm)), comm);

    /* A status holds any MPI_Count of bytes beside its cancellation flag. */
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        MPI_Count count;
        MPI_Status_set_cancelled(&status, is_cancelled);
        MPI_Status_set_elements_x(&status, MPI_INT, INT64_MAX / 4);
        MPI_Test_cancelled(&status, &number);
        CHECK_EQUAL(number, is_cancelled);
        MPI_Status_set_cancelled(&status, !is_cancelled);
        MPI_Get_elements_x(&status, MPI_SHORT, &count);
        CHECK(count == INT64_MAX / 4 * 2 && get_count(&status, MPI_INT) == MPI_UNDEFINED);
    }
    MPI_Status_set_elements(&status, MPI_DOUBLE, INT32_MAX);
    CHECK_EQUAL(get_count(&status, MPI_DOUBLE), INT32_MAX);
    EXPECT(MPI_Status_set_elements_x(&status, MPI_INT, INT64_MAX / 4 + 1), MPI_ERR_COUNT, WORLD);
}

int main(void)
{
    MPI_Errhandler handler;
    init_world();
    MPI_Comm_create_errhandler(record_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Errhandler_free(&handler);
    comm = duplicate_comm(WORLD);
    check_communicators();
    check_messages();
    check_collectives();
    check_info();
    check_user_codes();
    check_processes();
    check_tool_interface();
    check_environment();
    return MPI_Finalize();
}
