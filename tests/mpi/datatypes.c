/* Random nested datatypes, against an explicit type map of their ints. */
#include "rcce/mpi/datatype/iterator.h"
#include "tests/mpi/support/world.h"

#define MAX_INTS   1600
#define MAX_BLOCKS 5
#define SPAN       200000
#define INT        ((MPI_Aint)sizeof(int))

/* Offsets and bounds are counted in ints. */
struct type_map {
    MPI_Datatype type;
    int count, lb, ub;
    int offsets[MAX_INTS];
};

static uint32_t seed = 7;
static int memory[2 * SPAN];
static int *const origin = memory + SPAN;

static int get_random(int minimum, int maximum)
{
    return minimum + (int)(check_random(&seed) % (uint32_t)(maximum - minimum + 1));
}

static void append_block(struct type_map *map, const struct type_map *element, int displacement,
                         int count)
{
    for (int i = 0; i < count; i++) {
        int base = displacement + i * (element->ub - element->lb);
        if (map->count == 0 || base + element->lb < map->lb)
            map->lb = base + element->lb;
        if (map->count == 0 || base + element->ub > map->ub)
            map->ub = base + element->ub;
        for (int k = 0; k < element->count; k++)
            map->offsets[map->count++] = base + element->offsets[k];
    }
}

/* Applies a random constructor to `old`, and frees that type. */
static void derive_type(struct type_map *map, const struct type_map *old)
{
    int extent = old->ub - old->lb;
    int count = get_random(1, old->count < 16 ? MAX_BLOCKS : 1);
    int lengths[MAX_BLOCKS];
    int starts[MAX_BLOCKS];
    MPI_Aint displacements[MAX_BLOCKS];
    MPI_Datatype types[MAX_BLOCKS];
    for (int i = 0; i < count; i++) {
        int max_length = old->count == 1 && get_random(0, 2) == 0 ? 20 : old->count < 100 ? 3 : 1;
        lengths[i] = get_random(i == 0, max_length);
        starts[i] = get_random(-4, 4);
        displacements[i] = starts[i] * INT;
        types[i] = old->type;
    }
    map->count = 0;
    switch (get_random(0, 5)) {
    case 0:
        MPI_Type_vector(count, lengths[0], starts[0], old->type, &map->type);
        for (int i = 0; i < count; i++)
            append_block(map, old, i * starts[0] * extent, lengths[0]);
        break;
    case 1:
        MPI_Type_indexed(count, lengths, starts, old->type, &map->type);
        for (int i = 0; i < count; i++)
            append_block(map, old, starts[i] * extent, lengths[i]);
        break;
    case 2:
        MPI_Type_create_struct(count, lengths, displacements, types, &map->type);
        for (int i = 0; i < count; i++)
            append_block(map, old, starts[i], lengths[i]);
        break;
    case 3:
        MPI_Type_create_hindexed_block(count, lengths[0], displacements, old->type, &map->type);
        for (int i = 0; i < count; i++)
            append_block(map, old, starts[i], lengths[0]);
        break;
    case 4:
        MPI_Type_contiguous(lengths[0], old->type, &map->type);
        append_block(map, old, 0, lengths[0]);
        break;
    default:
        MPI_Type_create_resized(old->type, starts[0] * INT, lengths[0] * INT, &map->type);
        append_block(map, old, 0, 1);
        map->lb = starts[0];
        map->ub = starts[0] + lengths[0];
    }
    if (old->type != MPI_INT)
        MPI_Type_free(&(MPI_Datatype){old->type});
}

static void fill_memory(const struct type_map *map, bool with_offsets)
{
    for (int i = 0; i < map->count; i++)
        origin[map->offsets[i]] = with_offsets ? map->offsets[i] : SPAN;
}

/* Packs, unpacks and enumerates `buffer`, which `map` describes, in chunks of any byte length. */
static void check_iterator(const struct buffer *buffer, const struct type_map *map)
{
    static int packed[MAX_INTS];
    size_t max_length = (size_t)get_random(8, get_random(0, 1) ? 100 : 2000);
    struct iterator iterator = {*buffer, 0};
    fill_memory(map, true);
    while (creek_mpi_pack_next(&iterator, (char *)packed + iterator.position, max_length) != 0)
        continue;
    CHECK(memcmp(packed, map->offsets, buffer->bytes) == 0);

    fill_memory(map, false);
    iterator.position = 0;
    while (creek_mpi_unpack_next(&iterator, (char *)packed + iterator.position, max_length) != 0)
        continue;
    for (int i = 0; i < map->count; i++)
        CHECK_EQUAL(origin[map->offsets[i]], map->offsets[i]);

    int index = get_random(0, map->count);
    iterator.position = (size_t)index * sizeof(int);
    for (struct segment segment; creek_mpi_get_next_segment(&iterator, max_length & ~3U, &segment);)
        for (MPI_Aint offset = 0; offset < (MPI_Aint)segment.length; offset += INT)
            CHECK_EQUAL(segment.offset + offset, map->offsets[index++] * INT);
    CHECK_EQUAL(index, map->count);
}

static void check_type(const struct type_map *map)
{
    MPI_Aint lb;
    MPI_Aint extent;
    MPI_Type_get_extent(map->type, &lb, &extent);
    CHECK_EQUAL(lb, map->lb * INT);
    CHECK_EQUAL(extent, (map->ub - map->lb) * INT);

    static struct type_map all;
    static int packed[MAX_INTS];
    int count = get_random(1, map->count <= 16 ? 60 : 2);
    int position = 0;
    all.count = 0;
    append_block(&all, map, 0, count);
    fill_memory(&all, true);
    MPI_Pack(origin, count, commit_type(map->type), packed, sizeof packed, &position, WORLD);
    CHECK_EQUAL(position, all.count * INT);
    CHECK(memcmp(packed, all.offsets, (size_t)position) == 0);
    fill_memory(&all, false);

    MPI_Status status;
    int sent = get_random(0, all.count);
    int elements;
    MPI_Sendrecv(packed, sent, MPI_INT, world_rank, 0, origin, count, map->type, world_rank, 0,
                 WORLD, &status);
    MPI_Get_elements(&status, map->type, &elements);
    CHECK_EQUAL(elements, sent);
    CHECK_EQUAL(get_count(&status, map->type),
                sent % map->count == 0 ? sent / map->count : MPI_UNDEFINED);
    for (int i = 0; i < sent; i++)
        CHECK_EQUAL(origin[all.offsets[i]], all.offsets[i]);
    MPI_Status_set_elements(&status, map->type, all.count - sent);
    CHECK_EQUAL(get_count(&status, MPI_INT), all.count - sent);

    struct buffer buffer = make_buffer(origin, count, find_type(map->type));
    check_iterator(&buffer, &all);
}

static void check_structure(void)
{
    struct particle {
        double mass;
        char kind;
    } from[2] = {{1.5, 'a'}, {2.5, 'b'}}, to[2] = {0};
    MPI_Aint addresses[2];
    MPI_Datatype absolute;
    MPI_Get_address(&from[0].mass, &addresses[0]);
    MPI_Get_address(&from[0].kind, &addresses[1]);
    MPI_Type_struct(2, (int[]){1, 1}, addresses, (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &absolute);
    char packed[32];
    int position = 0;
    MPI_Pack(MPI_BOTTOM, 2, commit_type(absolute), packed, sizeof packed, &position, WORLD);
    position = 0;
    MPI_Unpack(packed, 18, &position, (void *)((uintptr_t)to - (uintptr_t)from), 2, absolute,
               WORLD);
    CHECK(position == 18 && to[1].mass == 2.5 && to[1].kind == 'b');
}

static void check_subarray(void)
{
    int grid[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
    int corner[4];
    MPI_Datatype type;
    MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 2}, (int[]){1, 2}, MPI_ORDER_C, MPI_INT,
                             &type);
    MPI_Sendrecv(grid, 1, commit_type(type), world_rank, 0, corner, 4, MPI_INT, world_rank, 0,
                 WORLD, MPI_STATUS_IGNORE);
    CHECK(memcmp(corner, (int[]){6, 7, 10, 11}, sizeof corner) == 0);
}

/* Covers each block size with a copier of its own or none, and counts around a batch's limits. */
static void check_byte_vector(int count, int length)
{
    static char array[100 * 43], packed[100 * 40], expected[sizeof array];
    int stride = length + 3;
    MPI_Datatype type;
    MPI_Type_vector(count, length, stride, MPI_CHAR, &type);
    for (int i = 0; i < count * stride; i++) {
        array[i] = (char)get_random(1, 255);
        expected[i] = i % stride < length ? array[i] : 0;
    }
    MPI_Pack(array, 1, commit_type(type), packed, sizeof packed, &(int){0}, WORLD);
    for (int i = 0; i < count; i++)
        CHECK(memcmp(packed + i * length, array + i * stride, (size_t)length) == 0);
    memset(array, 0, sizeof array);
    MPI_Unpack(packed, sizeof packed, &(int){0}, array, 1, type, WORLD);
    CHECK(memcmp(array, expected, (size_t)(count * stride)) == 0);
    MPI_Type_free(&type);
}

int main(void)
{
    init_world();
    for (int round = 0; round < 300; round++) {
        static struct type_map maps[2];
        int depth = get_random(1, 4);
        struct type_map *map = &maps[depth % 2];
        map->type = MPI_INT;
        map->count = map->ub = 1;
        map->lb = map->offsets[0] = 0;
        for (; depth > 0; depth--)
            derive_type(&maps[1 - depth % 2], &maps[depth % 2]);
        check_type(maps);
        MPI_Type_free(&maps->type);
    }
    for (int length = 1; length <= 40; length++) {
        check_byte_vector(get_random(1, 13), length);
        check_byte_vector(get_random(47, 100), length);
    }
    check_structure();
    check_subarray();
    return MPI_Finalize();
}
