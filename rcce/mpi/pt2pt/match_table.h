/* A hash table of posted receives or unexpected messages. Entries with equal keys keep their order,
 * and the cost of a lookup does not grow with the number of entries. */
#ifndef RCCE_MPI_MATCH_TABLE_H
#define RCCE_MPI_MATCH_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct match_key {
    int ue;
    uint32_t context; /* the receiver's, with its offset */
    int tag;
};

struct match_entry {
    struct match_key key;
    struct match_entry *next;
};

/* Each bucket is a circular list, and points at its last entry. */
struct match_table {
    struct match_entry **buckets;
    uint32_t mask;
    uint32_t count;
};

void creek_mpi_init_table(struct match_table *table);
void creek_mpi_grow_table(struct match_table *table) __attribute__((cold));

/* The oldest entry with `key`, or NULL. */
struct match_entry *creek_mpi_find_entry(const struct match_table *table,
                                         const struct match_key *key);

static inline struct match_entry **get_bucket(const struct match_table *table,
                                              const struct match_key *key)
{
    uint32_t tag = (uint32_t)key->tag;
    uint32_t hash = tag + (tag >> 9) + (tag >> 18) + (uint32_t)key->ue * 9 + (key->context >> 4);
    return &table->buckets[hash & table->mask];
}

static inline void append_to_bucket(struct match_entry **bucket, struct match_entry *entry)
{
    struct match_entry *last = *bucket != NULL ? *bucket : entry;
    entry->next = last->next;
    last->next = entry;
    *bucket = entry;
}

static inline void insert_entry(struct match_table *table, struct match_entry *entry)
{
    append_to_bucket(get_bucket(table, &entry->key), entry);
    if (__builtin_expect(table->count++ > table->mask, 0))
        creek_mpi_grow_table(table);
}

static inline void remove_from_bucket(struct match_table *table, struct match_entry **bucket,
                                      const struct match_entry *entry)
{
    struct match_entry *previous = *bucket;
    while (__builtin_expect(previous->next != entry, 0))
        previous = previous->next;
    previous->next = entry->next;
    if (*bucket == entry)
        *bucket = previous != entry ? previous : NULL;
    table->count--;
}

static inline void remove_entry(struct match_table *table, const struct match_entry *entry)
{
    remove_from_bucket(table, get_bucket(table, &entry->key), entry);
}

#endif
