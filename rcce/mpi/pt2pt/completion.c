/* The waits and tests. Null and inactive requests count as complete, with an empty status. */
#include "rcce/mpi/pt2pt/lifecycle.h"

static inline struct request *find_active_request(MPI_Request handle)
{
    return find_request(handle, IS_OWNED | IS_ACTIVE);
}

static inline int check_handles(int count, const MPI_Request handles[])
{
    REQUIRE_NOT_NEGATIVE(count, MPI_ERR_COUNT);
    REQUIRE_ARRAY(handles, count);
    for (int index = 0; index < count; index++)
        REQUIRE_HANDLE(handles[index] == MPI_REQUEST_NULL ||
                           find_request(handles[index], IS_OWNED) != NULL,
                       handles[index], MPI_ERR_REQUEST, "request");
    return MPI_SUCCESS;
}

static int set_empty_status(MPI_Status *status)
{
    set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status != MPI_STATUS_IGNORE)
        status->MPI_ERROR = MPI_SUCCESS;
    return MPI_SUCCESS;
}

/* The fast path of a wait: a request that is complete, or a receive whose message comes next. If it
 * returns false for a receive, the caller must wait for that. */
__attribute__((always_inline)) static inline bool try_finish(MPI_Request *handle,
                                                             MPI_Status *status)
{
    struct request *request = find_active_request(*handle);
    if (request == NULL ||
        (request->flags & IS_POSTED ? !creek_mpi_receive_posted(request, IS_BLOCKING)
                                    : !is_complete(request) || request->flags & MAY_FAIL))
        return false;
    store_status(request, status);
    if ((request->flags & IS_PERSISTENT) == 0)
        *handle = MPI_REQUEST_NULL;
    retire_request(request);
    return true;
}

__attribute__((noinline)) static int finish_slow(MPI_Request *handle, MPI_Status *status,
                                                 enum report report)
{
    struct request *request = find_active_request(*handle);
    if (request == NULL) {
        TRY(check_handles(1, handle));
        return set_empty_status(status);
    }
    if ((request->flags & IS_PERSISTENT) == 0)
        *handle = MPI_REQUEST_NULL;
    return creek_mpi_finish(request, status, report);
}

/* Waits, if need be. */
__attribute__((always_inline)) static inline int finish_one(MPI_Request *handle, MPI_Status *status,
                                                            enum report report)
{
    return try_finish(handle, status) ? MPI_SUCCESS : finish_slow(handle, status, report);
}

MPI_CALL(MPI_Wait, MPI_Request *request, MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(request);
    return finish_one(request, status, REPORT_ERROR);
}

/* A loop on the only posted source needs little other progress. */
static bool test_handle(MPI_Request handle)
{
    static uint8_t poll_count;
    struct request *request = find_active_request(handle);
    if (request == NULL)
        return true;
    if (creek_mpi_poll_source(request) && creek_core.background_count == 0 &&
        is_only_source(&creek_mpi_peers[request->entry.key.ue]) &&
        ++poll_count % CREEK_MPI_POLLS_PER_PROGRESS != 0)
        return false;
    return creek_test_request(&request->operation.request);
}

MPI_CALL(MPI_Test, MPI_Request *request, int *flag, MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(request);
    REQUIRE_POINTER(flag);
    *flag = test_handle(*request);
    return *flag ? finish_one(request, status, REPORT_ERROR) : MPI_SUCCESS;
}

MPI_CALL(MPI_Request_get_status, MPI_Request handle, int *flag, MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(flag);
    *flag = test_handle(handle);
    struct request *request = find_active_request(handle);
    if (request == NULL)
        return finish_slow(&handle, status, REPORT_ERROR);
    return *flag ? creek_mpi_get_result(request, status, false, REPORT_ERROR) : MPI_SUCCESS;
}

/* Waits for the requests from `first` to `end`, or for those that `indices` lists there. MPI_ERROR
 * is set, in all statuses, only if a request fails. */
static int finish_all(int first, int end, MPI_Request requests[], const int *indices,
                      MPI_Status *statuses)
{
    enum report report = REPORT_ERROR_IN_STATUS;
    for (int index = first; index < end; index++) {
        MPI_Status *status = statuses != MPI_STATUSES_IGNORE ? &statuses[index] : NULL;
        int error = finish_one(&requests[indices != NULL ? indices[index] : index], status, report);
        if (error != MPI_SUCCESS && report != REPORT_NOTHING) {
            report = REPORT_NOTHING;
            for (MPI_Status *earlier = statuses; earlier != status; earlier++)
                earlier->MPI_ERROR = MPI_SUCCESS;
        }
        if (report == REPORT_NOTHING && status != NULL)
            status->MPI_ERROR = error;
    }
    return report == REPORT_NOTHING ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

/* The handles are checked only before a wait that may be long. */
MPI_CALL(MPI_Waitall, int count, MPI_Request requests[], MPI_Status *statuses)
{
    ENTER_REQUEST_CALL();
    int index = 0;
    while (index < count && requests != NULL &&
           try_finish(&requests[index], statuses != MPI_STATUSES_IGNORE ? &statuses[index] : NULL))
        index++;
    if (index == count)
        return MPI_SUCCESS;
    TRY(check_handles(count, requests));
    return finish_all(index, count, requests, NULL, statuses);
}

MPI_CALL(MPI_Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(flag);
    TRY(check_handles(count, requests));
    *flag = true;
    for (int index = 0; index < count && *flag; index++)
        *flag = test_handle(requests[index]);
    return *flag ? finish_all(0, count, requests, NULL, statuses) : MPI_SUCCESS;
}

struct request_array {
    int count;
    const MPI_Request *handles;
    int first_complete; /* MPI_UNDEFINED if there is none */
};

/* Returns `set` if a request is complete or none is active, and otherwise NULL. */
static void *find_complete(void *set)
{
    struct request_array *array = set;
    bool has_active = false;
    for (int index = 0; index < array->count; index++) {
        const struct request *request = find_active_request(array->handles[index]);
        if (request != NULL && is_complete(request)) {
            array->first_complete = index;
            return set;
        }
        has_active |= request != NULL;
    }
    return has_active ? NULL : set;
}

static void describe_array(const void *set, struct creek_wait *wait)
{
    const struct request_array *array = set;
    for (int index = 0; index < array->count; index++) {
        const struct request *request = find_active_request(array->handles[index]);
        if (request != NULL)
            creek_add_to_wait(wait, &request->operation.request);
    }
}

/* Polls the mailboxes of a short array up to `poll_count` times, while that is all it waits for.
 * Returns the index of the first complete request if it comes to one, or MPI_UNDEFINED. */
static inline int poll_sources(int count, const MPI_Request requests[], int poll_count)
{
    for (bool has_posted = count <= CREEK_MPI_POLLED_REQUESTS; has_posted && poll_count > 0;
         poll_count -= count) {
        has_posted = false;
        for (int index = 0; index < count; index++) {
            struct request *request = find_active_request(requests[index]);
            if (request != NULL && !creek_mpi_poll_source(request))
                return is_complete(request) ? index : MPI_UNDEFINED;
            has_posted |= request != NULL;
        }
    }
    return MPI_UNDEFINED;
}

/* Stores in `index` the first complete request, or MPI_UNDEFINED. Returns false only if a test
 * finds none among active requests. */
static bool find_any(bool is_blocking, int count, const MPI_Request requests[], int *index)
{
    *index = poll_sources(count, requests, is_blocking ? (int)creek_core.spin_limit : 1);
    if (*index != MPI_UNDEFINED)
        return true;
    struct request_array array = {count, requests, MPI_UNDEFINED};
    if (is_blocking)
        creek_wait_any(&array, find_complete, describe_array);
    else
        creek_mpi_poll();
    bool is_ready = is_blocking || find_complete(&array) != NULL;
    *index = array.first_complete;
    return is_ready;
}

/* A null `flag` blocks. */
static int finish_any(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    REQUIRE_POINTER(index);
    TRY(check_handles(count, requests));
    bool is_ready = find_any(flag == NULL, count, requests, index);
    if (flag != NULL)
        *flag = is_ready;
    if (*index != MPI_UNDEFINED)
        return finish_one(&requests[*index], status, REPORT_ERROR);
    return is_ready ? set_empty_status(status) : MPI_SUCCESS;
}

MPI_CALL(MPI_Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    return finish_any(count, requests, index, NULL, status);
}

MPI_CALL(MPI_Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(flag);
    return finish_any(count, requests, index, flag, status);
}

static int finish_some(bool is_blocking, int count, MPI_Request requests[], int *outcount,
                       int indices[], MPI_Status *statuses)
{
    REQUIRE_POINTER(outcount);
    TRY(check_handles(count, requests));
    REQUIRE_ARRAY(indices, count);
    /* These calls are the fair ones, so they first handle all that has arrived. */
    creek_mpi_poll();
    int first;
    bool is_ready = find_any(is_blocking, count, requests, &first);
    *outcount = is_ready && first == MPI_UNDEFINED ? MPI_UNDEFINED : 0;
    if (first == MPI_UNDEFINED)
        return MPI_SUCCESS;
    for (int index = first; index < count; index++) {
        const struct request *request = find_active_request(requests[index]);
        if (request != NULL && is_complete(request))
            indices[(*outcount)++] = index;
    }
    return finish_all(0, *outcount, requests, indices, statuses);
}

MPI_CALL(MPI_Waitsome, int count, MPI_Request requests[], int *outcount, int indices[],
         MPI_Status *statuses)
{
    ENTER_REQUEST_CALL();
    return finish_some(true, count, requests, outcount, indices, statuses);
}

MPI_CALL(MPI_Testsome, int count, MPI_Request requests[], int *outcount, int indices[],
         MPI_Status *statuses)
{
    ENTER_REQUEST_CALL();
    return finish_some(false, count, requests, outcount, indices, statuses);
}
