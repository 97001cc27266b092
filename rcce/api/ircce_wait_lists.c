/* iRCCE's wait lists. A test scans a short list. Of a long one it visits only the candidates:
 * entries that are new, or whose request has finished since they were last visited. Any other entry
 * observes its request.
 *
 * The queue of candidates lies on the heap, since a program may abandon a list. */
#include "rcce/api/transfer.h"

struct entry {
    iRCCE_WAIT_LISTELEM element;
    struct entry *previous;
    struct entry *next_in_queue; /* of candidates, of a request's observers, or of free entries */
    /* An entry of no list that holds the queue: `next_in_queue` is its first candidate, and
     * `previous` its last. NULL until a test of a long list has seen this entry. */
    struct entry *candidates;
};

/* Entries are recycled: malloc costs as much as a short message. */
static struct entry *free_entries;

static struct entry *allocate_entry(void)
{
    struct entry *entry = free_entries;
    if (entry != NULL)
        free_entries = entry->next_in_queue;
    else if ((entry = malloc(sizeof *entry)) == NULL)
        creek_fatal("no memory for an entry of an iRCCE wait list");
    return entry;
}

static void free_entry(struct entry *entry)
{
    entry->next_in_queue = free_entries;
    free_entries = entry;
}

void iRCCE_init_wait_list(iRCCE_WAIT_LIST *list)
{
    list->first = list->last = NULL;
}

static void add_request(iRCCE_WAIT_LIST *list, int type, struct creek_transfer *request)
{
    if (request == NULL)
        return;
    struct entry *entry = allocate_entry();
    entry->element = (iRCCE_WAIT_LISTELEM){type, NULL, request};
    entry->previous = list->first != NULL ? (struct entry *)list->last : NULL;
    entry->candidates = NULL;
    *(list->first != NULL ? &list->last->next : &list->first) = &entry->element;
    list->last = &entry->element;
}

void iRCCE_add_send_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *request)
{
    add_request(list, iRCCE_WAIT_LIST_SEND_TYPE, request);
}

void iRCCE_add_recv_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_RECV_REQUEST *request)
{
    add_request(list, iRCCE_WAIT_LIST_RECV_TYPE, request);
}

void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST *send,
                            iRCCE_RECV_REQUEST *receive)
{
    add_request(list, iRCCE_WAIT_LIST_SEND_TYPE, send);
    add_request(list, iRCCE_WAIT_LIST_RECV_TYPE, receive);
}

static void add_candidate(struct entry *entry)
{
    struct entry *queue = entry->candidates;
    entry->next_in_queue = NULL;
    (queue->next_in_queue != NULL ? queue->previous : queue)->next_in_queue = entry;
    queue->previous = entry;
}

static void notify_observers(struct creek_transfer *transfer)
{
    while (transfer->observers != NULL) {
        struct entry *entry = transfer->observers;
        transfer->observers = entry->next_in_queue;
        add_candidate(entry);
    }
}

/* Returns the queue of `list`, which is not empty, after adding the new entries to it. */
static struct entry *get_candidates(const iRCCE_WAIT_LIST *list)
{
    struct entry *queue = ((struct entry *)list->first)->candidates;
    if (queue == NULL) {
        queue = allocate_entry();
        queue->next_in_queue = queue->previous = NULL;
        creek_transfers.notify = notify_observers;
    }
    struct entry *first_new = NULL;
    for (struct entry *entry = (struct entry *)list->last;
         entry != NULL && entry->candidates == NULL; entry = entry->previous)
        first_new = entry;
    for (struct entry *entry = first_new; entry != NULL;
         entry = (struct entry *)entry->element.next) {
        entry->candidates = queue;
        add_candidate(entry);
    }
    return queue;
}

/* Returns an entry whose request has finished, which the caller must remove, or NULL. */
static void *find_finished_entry(void *set)
{
    const iRCCE_WAIT_LIST *list = set;
    struct entry *entry = (struct entry *)list->first;
    for (int count = 0; entry != NULL && entry->candidates == NULL && count < CREEK_SCANNED_ENTRIES;
         count++, entry = (struct entry *)entry->element.next)
        if (((struct creek_transfer *)entry->element.req)->finished)
            return entry;
    if (entry == NULL)
        return NULL;
    struct entry *queue = get_candidates(list);
    const struct entry *last = queue->previous;
    for (entry = NULL; queue->next_in_queue != NULL && entry != last;) {
        entry = queue->next_in_queue;
        struct creek_transfer *transfer = entry->element.req;
        queue->next_in_queue = entry->next_in_queue;
        if (transfer->finished)
            return entry;
        if (creek_is_transfer_pending(transfer)) {
            entry->next_in_queue = transfer->observers;
            transfer->observers = entry;
        } else { /* the program has yet to start it */
            add_candidate(entry);
        }
    }
    return NULL; /* NOLINT(clang-analyzer-unix.Malloc): the entries hold `queue` */
}

static void remove_entry(iRCCE_WAIT_LIST *list, struct entry *entry)
{
    struct entry *next = (struct entry *)entry->element.next;
    *(entry->previous != NULL ? &entry->previous->element.next : &list->first) =
        entry->element.next;
    if (next != NULL)
        next->previous = entry->previous;
    else
        list->last = (iRCCE_WAIT_LISTELEM *)entry->previous;
    if (entry->candidates != NULL && list->first == NULL)
        free_entry(entry->candidates);
    free_entry(entry);
}

/* Removes `entry`, which may be NULL, and reports on its request. Either output may be NULL. */
static int report_entry(iRCCE_WAIT_LIST *list, struct entry *entry, iRCCE_SEND_REQUEST **send,
                        iRCCE_RECV_REQUEST **receive)
{
    struct creek_transfer *transfer = entry != NULL ? entry->element.req : NULL;
    bool is_send = entry != NULL && entry->element.type == iRCCE_WAIT_LIST_SEND_TYPE;
    if (send != NULL)
        *send = is_send ? transfer : NULL;
    if (receive != NULL)
        *receive = is_send ? NULL : transfer;
    if (entry == NULL)
        return iRCCE_PENDING;
    remove_entry(list, entry);
    return creek_get_transfer_status(transfer);
}

int iRCCE_test_all(iRCCE_WAIT_LIST *list, int *done)
{
    CREEK_ENTER();
    int error = iRCCE_SUCCESS;
    creek_progress();
    for (struct entry *entry; (entry = find_finished_entry(list)) != NULL;) {
        int result = report_entry(list, entry, NULL, NULL);
        error = result != iRCCE_SUCCESS ? result : error;
    }
    if (done != NULL)
        *done = list->first == NULL;
    return error == iRCCE_SUCCESS && list->first != NULL ? iRCCE_PENDING : error;
}

int iRCCE_wait_all(iRCCE_WAIT_LIST *list)
{
    CREEK_ENTER();
    int error = iRCCE_SUCCESS;
    for (const iRCCE_WAIT_LISTELEM *element = list->first; element != NULL;
         element = element->next) {
        int result = creek_wait_transfer(
            element->req, element->type == iRCCE_WAIT_LIST_SEND_TYPE ? CREEK_TO : CREEK_FROM);
        error = result != iRCCE_SUCCESS ? result : error;
    }
    /* No entry observes its request any more. */
    struct entry *entry = (struct entry *)list->first;
    if (entry != NULL && entry->candidates != NULL)
        free_entry(entry->candidates);
    for (; entry != NULL; entry = (struct entry *)entry->element.next)
        free_entry(entry);
    list->first = list->last = NULL;
    return error;
}

int iRCCE_test_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive)
{
    CREEK_ENTER();
    creek_progress();
    return report_entry(list, find_finished_entry(list), send, receive);
}

/* Any UE will do as the wait-for set of a long list, which is not worth a traversal. */
static void describe_list(const void *set, struct creek_wait *wait)
{
    const iRCCE_WAIT_LISTELEM *element = ((const iRCCE_WAIT_LIST *)set)->first;
    for (int count = 0; element != NULL && count < 2 * RCCE_MAXNP; element = element->next, count++)
        if (creek_is_transfer_pending(element->req))
            creek_add_to_wait(wait, &creek_get_operation(element->req)->request);
    if (element != NULL)
        wait->wait_for_set = UINT64_MAX;
}

int iRCCE_wait_any(iRCCE_WAIT_LIST *list, iRCCE_SEND_REQUEST **send, iRCCE_RECV_REQUEST **receive)
{
    CREEK_ENTER();
    struct entry *entry =
        list->first != NULL ? creek_wait_any(list, find_finished_entry, describe_list) : NULL;
    int result = report_entry(list, entry, send, receive);
    return entry != NULL ? result : iRCCE_NOT_ENQUEUED;
}
