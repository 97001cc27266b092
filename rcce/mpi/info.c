#include "rcce/mpi/info.h"

#include "libc_glue/arguments.h"
#include "rcce/mpi/call.h"

#include <stdlib.h>
#include <string.h>

/* The program's name, the UE count and the clock. */
#define LAUNCH_ARGUMENTS_BEFORE_CORES 3

/* Entries keep the order in which their keys were first set. */
struct info {
    int count;
    struct entry {
        char *key; /* its allocation also holds `value` */
        const char *value;
    } *entries;
};

static struct handles infos;

/* Returns the index of `key` in `info`, or info->count if it is absent. */
static int find_key(const struct info *info, const char *key)
{
    int index = 0;
    while (index < info->count && strcmp(info->entries[index].key, key) != 0)
        index++;
    return index;
}

static void set_value(struct info *info, const char *key, const char *value)
{
    int index = find_key(info, key);
    if (index < info->count)
        free(info->entries[index].key);
    else
        info->entries =
            creek_mpi_reallocate(info->entries, (size_t)++info->count * sizeof *info->entries);
    char *text = creek_mpi_allocate(strlen(key) + strlen(value) + 2);
    info->entries[index] =
        (struct entry){text, memcpy(stpcpy(text, key) + 1, value, strlen(value) + 1)};
}

static struct info *get_environment_info(void)
{
    static struct info info;
    if (info.count != 0)
        return &info;
    const struct creek_arguments *launch = &creek_launch_arguments;
    char text[MPI_MAX_INFO_VAL + 1];
    set_value(&info, "maxprocs", utoa(creek_boot.ue_count, text, 10));
    strlcpy(text, launch->values[0], sizeof text);
    set_value(&info, "command", text);
    text[0] = '\0';
    for (int first = LAUNCH_ARGUMENTS_BEFORE_CORES + (int)creek_boot.ue_count, i = first;
         i < launch->count; i++) {
        strlcat(text, i == first ? "" : " ", sizeof text);
        strlcat(text, launch->values[i], sizeof text);
    }
    set_value(&info, "argv", text);
    return &info;
}

static struct info *find_info(MPI_Info handle)
{
    return handle == MPI_INFO_ENV ? get_environment_info()
                                  : find_handle(&infos, FIRST_INFO, handle);
}

#define ENTER_INFO(object, handle)                                                                 \
    ENTER_ANY_TIME();                                                                              \
    struct info *const object = find_info(handle);                                                 \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_INFO, "info object")

#define REQUIRE_KEY(key)                                                                           \
    REQUIRE((key) != NULL && *(key) != '\0' && strlen(key) <= MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY,  \
            "key must have 1 to %d characters", MPI_MAX_INFO_KEY)

MPI_Info creek_mpi_create_info(void)
{
    return creek_mpi_add_handle(&infos, FIRST_INFO,
                                creek_mpi_duplicate(&(struct info){}, sizeof(struct info)));
}

int creek_mpi_check_hints(MPI_Info info)
{
    REQUIRE_HANDLE(info == MPI_INFO_NULL || find_info(info) != NULL, info, MPI_ERR_INFO,
                   "info object");
    return MPI_SUCCESS;
}

const char *creek_mpi_get_hint(MPI_Info handle, const char *key)
{
    if (handle == MPI_INFO_NULL)
        return NULL;
    const struct info *info = find_info(handle);
    int index = find_key(info, key);
    return index < info->count ? info->entries[index].value : NULL;
}

void creek_mpi_set_hint(MPI_Info info, const char *key, const char *value)
{
    set_value(find_info(info), key, value);
}

MPI_CALL(MPI_Info_create, MPI_Info *info)
{
    ENTER_ANY_TIME();
    RETURN_VALUE(info, creek_mpi_create_info());
}

MPI_CALL(MPI_Info_free, MPI_Info *info)
{
    ENTER_ANY_TIME();
    REQUIRE_POINTER(info);
    ENTER_INFO(freed, *info);
    REQUIRE(*info != MPI_INFO_ENV, MPI_ERR_INFO, "MPI_INFO_ENV cannot be freed");
    for (int i = 0; i < freed->count; i++)
        free(freed->entries[i].key);
    free(freed->entries);
    free(freed);
    creek_mpi_remove_handle(&infos, FIRST_INFO, *info);
    *info = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Info_dup, MPI_Info handle, MPI_Info *newinfo)
{
    ENTER_INFO(info, handle);
    REQUIRE_POINTER(newinfo);
    *newinfo = creek_mpi_create_info();
    for (int i = 0; i < info->count; i++)
        set_value(find_info(*newinfo), info->entries[i].key, info->entries[i].value);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Info_set, MPI_Info handle, const char *key, const char *value)
{
    ENTER_INFO(info, handle);
    REQUIRE_KEY(key);
    REQUIRE(value != NULL && strlen(value) <= MPI_MAX_INFO_VAL, MPI_ERR_INFO_VALUE,
            "value must be a string of at most %d characters", MPI_MAX_INFO_VAL);
    set_value(info, key, value);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Info_delete, MPI_Info handle, const char *key)
{
    ENTER_INFO(info, handle);
    REQUIRE_KEY(key);
    int index = find_key(info, key);
    REQUIRE(index < info->count, MPI_ERR_INFO_NOKEY, "no key \"%s\"", key);
    free(info->entries[index].key);
    for (info->count--; index < info->count; index++)
        info->entries[index] = info->entries[index + 1];
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Info_get, MPI_Info handle, const char *key, int valuelen, char *value, int *flag)
{
    ENTER_INFO(info, handle);
    REQUIRE_KEY(key);
    REQUIRE_NOT_NEGATIVE(valuelen, MPI_ERR_ARG);
    REQUIRE_POINTER(value);
    int index = find_key(info, key);
    if (index < info->count)
        strlcpy(value, info->entries[index].value, (size_t)valuelen + 1);
    RETURN_VALUE(flag, index < info->count);
}

MPI_CALL(MPI_Info_get_valuelen, MPI_Info handle, const char *key, int *valuelen, int *flag)
{
    ENTER_INFO(info, handle);
    REQUIRE_KEY(key);
    REQUIRE_POINTER(valuelen);
    int index = find_key(info, key);
    if (index < info->count)
        *valuelen = (int)strlen(info->entries[index].value);
    RETURN_VALUE(flag, index < info->count);
}

MPI_CALL(MPI_Info_get_nkeys, MPI_Info handle, int *nkeys)
{
    ENTER_INFO(info, handle);
    RETURN_VALUE(nkeys, info->count);
}

MPI_CALL(MPI_Info_get_nthkey, MPI_Info handle, int n, char *key)
{
    ENTER_INFO(info, handle);
    REQUIRE(n >= 0 && n < info->count, MPI_ERR_ARG, "n is %d, not the index of a key", n);
    return creek_mpi_return_string(info->entries[n].key, key, &(int){0});
}
