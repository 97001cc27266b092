#include "rcce/mpi/pt2pt/match_table.h"

#include "rcce/mpi/handles.h"

#include <stdlib.h>
#include <string.h>

#define INITIAL_BUCKETS 64u
#define GROWTH_FACTOR   4u

static void allocate_buckets(struct match_table *table, uint32_t bucket_count)
{
    size_t bytes = bucket_count * sizeof *table->buckets;
    table->buckets = memset(creek_mpi_allocate(bytes), 0, bytes);
    table->mask = bucket_count - 1;
}

void creek_mpi_init_table(struct match_table *table)
{
    allocate_buckets(table, INITIAL_BUCKETS);
}

void creek_mpi_grow_table(struct match_table *table)
{
    struct match_table old = *table;
    allocate_buckets(table, (old.mask + 1) * GROWTH_FACTOR);
    for (uint32_t index = 0; index <= old.mask; index++) {
        while (old.buckets[index] != NULL) {
            struct match_entry *first = old.buckets[index]->next;
            remove_from_bucket(&old, &old.buckets[index], first);
            append_to_bucket(get_bucket(table, &first->key), first);
        }
    }
    free(old.buckets);
}

struct match_entry *creek_mpi_find_entry(const struct match_table *table,
                                         const struct match_key *key)
{
    struct match_entry *last = *get_bucket(table, key);
    if (last == NULL)
        return NULL;
    struct match_entry *entry = last;
    do {
        entry = entry->next;
        if (entry->key.tag == key->tag && entry->key.ue == key->ue &&
            entry->key.context == key->context)
            return entry;
    } while (entry != last);
    return NULL;
}
