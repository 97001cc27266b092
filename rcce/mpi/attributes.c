#include "rcce/mpi/attributes.h"

#include "rcce/mpi/comm/comm.h"
#include "rcce/mpi/datatype/datatype.h"
#include "rcce/mpi/errors.h"

#include <limits.h>
#include <stdlib.h>

struct key {
    int handle;
    enum object_kind kind;
    int references; /* the program's, and attributes */
    bool is_freed;
    MPI_Copy_function *copy;
    MPI_Delete_function *remove;
    void *extra_state;
};

/* Lists run from the newest to the oldest. */
struct attribute {
    struct attribute *next;
    struct key *key;
    void *value;
};

static struct handles keys;

int MPI_NULL_COPY_FN(MPI_Comm, int, void *, void *, void *, int *flag)
{
    *flag = 0;
    return MPI_SUCCESS;
}

int MPI_DUP_FN(MPI_Comm, int, void *, void *value, void *copy, int *flag)
{
    *(void **)copy = value;
    *flag = 1;
    return MPI_SUCCESS;
}

int MPI_NULL_DELETE_FN(MPI_Comm, int, void *, void *)
{
    return MPI_SUCCESS;
}

static void release_key(struct key *key)
{
    if (--key->references == 0) {
        creek_mpi_remove_handle(&keys, FIRST_USER_KEY, key->handle);
        free(key);
    }
}

/* The link that holds the key's attribute, or else the list's end. */
static struct attribute **find_link(struct attribute **list, const struct key *key)
{
    while (*list != NULL && (*list)->key != key)
        list = &(*list)->next;
    return list;
}

static void insert_attribute(struct attribute **link, struct key *key, void *value)
{
    key->references++;
    *link = creek_mpi_duplicate(&(struct attribute){*link, key, value}, sizeof **link);
}

/* Removes the attribute of `key` from `list`, unless a callback has already done so. */
static void remove_attribute(struct attribute **list, struct key *key)
{
    struct attribute **link = find_link(list, key);
    struct attribute *attribute = *link;
    if (attribute != NULL) {
        *link = attribute->next;
        release_key(attribute->key);
        free(attribute);
    }
}

static int check_callback_result(int error)
{
    REQUIRE(error == MPI_SUCCESS, creek_mpi_get_error_string(error) != NULL ? error : MPI_ERR_OTHER,
            "an attribute's callback returned %d", error);
    return MPI_SUCCESS;
}

static int delete_attribute(struct attribute **list, int owner, struct key *key)
{
    const struct attribute *attribute = *find_link(list, key);
    int error = MPI_SUCCESS;
    if (attribute != NULL)
        CALL_BACK(error = key->remove(owner, key->handle, attribute->value, key->extra_state));
    TRY(check_callback_result(error));
    remove_attribute(list, key);
    return MPI_SUCCESS;
}

int creek_mpi_delete_attributes(struct attribute **list, int owner)
{
    while (*list != NULL)
        TRY(delete_attribute(list, owner, (*list)->key));
    return MPI_SUCCESS;
}

int creek_mpi_copy_attributes(const struct attribute *list, int owner, struct attribute **copies,
                              int new_owner)
{
    int error = MPI_SUCCESS;
    for (struct attribute **end = copies; list != NULL && error == MPI_SUCCESS; list = list->next) {
        struct key *key = list->key;
        void *copy = NULL;
        int is_copied = 0;
        CALL_BACK(error = key->copy(owner, key->handle, key->extra_state, list->value, &copy,
                                    &is_copied));
        if (error == MPI_SUCCESS && is_copied) {
            insert_attribute(end, key, copy);
            end = &(*end)->next;
        }
    }
    while (error != MPI_SUCCESS && *copies != NULL) {
        struct key *key = (*copies)->key;
        CALL_BACK(key->remove(new_owner, key->handle, (*copies)->value, key->extra_state));
        remove_attribute(copies, key);
    }
    return check_callback_result(error);
}

#define FIND_KEY(object, keyval, expected_kind)                                                    \
    struct key *const object = find_handle(&keys, FIRST_USER_KEY, keyval);                         \
    REQUIRE((object) != NULL && (object)->kind == (expected_kind), MPI_ERR_KEYVAL,                 \
            "keyval is %#x, not a user-defined key for this kind of object", keyval)

int creek_mpi_create_keyval(enum object_kind kind, MPI_Copy_function *copy_fn,
                            MPI_Delete_function *delete_fn, int *keyval, void *extra_state)
{
    REQUIRE_POINTER(keyval);
    struct key *key = creek_mpi_allocate(sizeof *key);
    *keyval = creek_mpi_add_handle(&keys, FIRST_USER_KEY, key);
    *key = (struct key){*keyval, kind, .references = 1, .extra_state = extra_state};
    key->copy = copy_fn != NULL ? copy_fn : MPI_NULL_COPY_FN;
    key->remove = delete_fn != NULL ? delete_fn : MPI_NULL_DELETE_FN;
    return MPI_SUCCESS;
}

/* A freed key still serves the attributes that have it. */
int creek_mpi_free_keyval(enum object_kind kind, int *keyval)
{
    REQUIRE_POINTER(keyval);
    FIND_KEY(key, *keyval, kind);
    *keyval = MPI_KEYVAL_INVALID;
    if (!key->is_freed) {
        key->is_freed = true;
        release_key(key);
    }
    return MPI_SUCCESS;
}

int creek_mpi_set_attr(enum object_kind kind, struct attribute **list, int owner, int keyval,
                       void *value)
{
    FIND_KEY(key, keyval, kind);
    key->references++;
    int error = delete_attribute(list, owner, key);
    if (error == MPI_SUCCESS)
        insert_attribute(list, key, value);
    release_key(key);
    return error;
}

int creek_mpi_get_attr(enum object_kind kind, struct attribute **list, int keyval, void *value,
                       int *flag)
{
    FIND_KEY(key, keyval, kind);
    REQUIRE_POINTER(value);
    const struct attribute *attribute = *find_link(list, key);
    if (attribute != NULL)
        *(void **)value = attribute->value;
    RETURN_VALUE(flag, attribute != NULL);
}

int creek_mpi_delete_attr(enum object_kind kind, struct attribute **list, int owner, int keyval)
{
    FIND_KEY(key, keyval, kind);
    return delete_attribute(list, owner, key);
}

MPI_CALL(MPI_Comm_create_keyval, MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn,
         int *keyval, void *extra_state)
{
    ENTER();
    return creek_mpi_create_keyval(COMM_OBJECT, copy_fn, delete_fn, keyval, extra_state);
}
MPI_SYNONYM(MPI_Keyval_create, MPI_Comm_create_keyval);

MPI_CALL(MPI_Comm_free_keyval, int *keyval)
{
    ENTER();
    return creek_mpi_free_keyval(COMM_OBJECT, keyval);
}
MPI_SYNONYM(MPI_Keyval_free, MPI_Comm_free_keyval);

MPI_CALL(MPI_Comm_set_attr, MPI_Comm handle, int keyval, void *value)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_set_attr(COMM_OBJECT, &comm->attributes, handle, keyval, value);
}
MPI_SYNONYM(MPI_Attr_put, MPI_Comm_set_attr);

MPI_CALL(MPI_Comm_get_attr, MPI_Comm handle, int keyval, void *value, int *flag)
{
    static int predefined[MPI_WIN_BASE - MPI_TAG_UB] = {
        [0] = INT_MAX,
        [MPI_HOST - MPI_TAG_UB] = MPI_PROC_NULL,
        [MPI_IO - MPI_TAG_UB] = MPI_ANY_SOURCE,
        [MPI_WTIME_IS_GLOBAL - MPI_TAG_UB] = 1,
    };
    ENTER_COMM(comm, handle);
    if (keyval < MPI_TAG_UB || keyval >= MPI_WIN_BASE)
        return creek_mpi_get_attr(COMM_OBJECT, &comm->attributes, keyval, value, flag);
    REQUIRE_POINTER(value);
    predefined[MPI_APPNUM - MPI_TAG_UB] = (int)creek_boot.program_index;
    predefined[MPI_UNIVERSE_SIZE - MPI_TAG_UB] = creek_world_group.size;
    *(int **)value =
        keyval == MPI_LASTUSEDCODE ? &creek_mpi_last_used_code : &predefined[keyval - MPI_TAG_UB];
    RETURN_VALUE(flag, true);
}
MPI_SYNONYM(MPI_Attr_get, MPI_Comm_get_attr);

MPI_CALL(MPI_Comm_delete_attr, MPI_Comm handle, int keyval)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_delete_attr(COMM_OBJECT, &comm->attributes, handle, keyval);
}
MPI_SYNONYM(MPI_Attr_delete, MPI_Comm_delete_attr);

MPI_CALL(MPI_Type_create_keyval, MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn,
         int *keyval, void *extra_state)
{
    ENTER();
    return creek_mpi_create_keyval(TYPE_OBJECT, copy_fn, delete_fn, keyval, extra_state);
}

MPI_CALL(MPI_Type_free_keyval, int *keyval)
{
    ENTER();
    return creek_mpi_free_keyval(TYPE_OBJECT, keyval);
}

MPI_CALL(MPI_Type_set_attr, MPI_Datatype datatype, int keyval, void *value)
{
    ENTER_TYPE(type, datatype);
    return creek_mpi_set_attr(TYPE_OBJECT, &type->attributes, datatype, keyval, value);
}

MPI_CALL(MPI_Type_get_attr, MPI_Datatype datatype, int keyval, void *value, int *flag)
{
    ENTER_TYPE(type, datatype);
    return creek_mpi_get_attr(TYPE_OBJECT, &type->attributes, keyval, value, flag);
}

MPI_CALL(MPI_Type_delete_attr, MPI_Datatype datatype, int keyval)
{
    ENTER_TYPE(type, datatype);
    return creek_mpi_delete_attr(TYPE_OBJECT, &type->attributes, datatype, keyval);
}
