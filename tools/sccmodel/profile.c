#include "tools/sccmodel/profile.h"

#include "tools/sccmodel/block.h"
#include "tools/sccmodel/symbols.h"

#include <inttypes.h>
#include <string.h>

struct row {
    char *name;
    uint64_t instructions, busy, cycles[COSTS];
};

static const char *const headings[COSTS] = {
    [COST_EXECUTE] = "execute", [COST_BRANCH] = "branch", [COST_L2] = "L2",
    [COST_DRAM] = "DRAM",       [COST_MESH] = "mesh",     [COST_WRITE] = "write",
    [COST_TLB] = "TLB",         [COST_IDLE] = "waiting",
};

static void add_block(struct row *row, const struct block *block)
{
    row->instructions += block->executed * block->instructions;
    for (unsigned cost = 0; cost < COSTS; cost++) {
        uint64_t cycles = block->cycles_by[cost];
        if (cost == COST_EXECUTE)
            cycles += block->executed * block->cycles;
        row->cycles[cost] += cycles;
        row->busy += cost == COST_IDLE ? 0 : cycles;
    }
}

static void free_row(void *row)
{
    g_free(((struct row *)row)->name);
    g_free(row);
}

/* Code without a name is grouped by 256 bytes. With several images, each has its own rows. */
static struct row *get_row(GHashTable *rows, const struct block *block)
{
    const char *function = symbols_get_function(block->image, block->pc);
    g_autofree char *suffix =
        symbols_count_images() > 1 ? g_strdup_printf("@%u", block->image) : g_strdup("");
    g_autofree char *name = function ? g_strconcat(function, suffix, NULL)
                                     : g_strdup_printf("0x%06x..%s", block->pc >> 8, suffix);
    struct row *row = g_hash_table_lookup(rows, name);
    if (!row) {
        row = g_new0(struct row, 1);
        row->name = g_steal_pointer(&name);
        g_hash_table_insert(rows, row->name, row);
    }
    return row;
}

static int compare_busy_cycles(const void *one, const void *other)
{
    const struct row *a = one;
    const struct row *b = other;
    if (a->busy == b->busy)
        return strcmp(a->name, b->name);
    return a->busy > b->busy ? -1 : 1;
}

static void append_row(GString *text, const struct row *row, const char *name, uint64_t all_busy)
{
    g_string_append_printf(text, "%5.1f %12" PRIu64 " %12" PRIu64,
                           100.0 * (double)row->busy / (double)MAX(all_busy, 1), row->busy,
                           row->instructions);
    for (unsigned cost = 0; cost < COSTS; cost++)
        g_string_append_printf(text, " %11" PRIu64, row->cycles[cost]);
    g_string_append_printf(text, "  %s\n", name);
}

bool profile_print(FILE *file)
{
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_row);
    g_autoptr(GList) blocks = block_list_all();
    struct row total = {0};
    for (const GList *node = blocks; node; node = node->next) {
        const struct block *block = node->data;
        if (block->executed)
            add_block(get_row(rows, block), block);
        add_block(&total, block);
    }

    g_autoptr(GString) text = g_string_new("Modelled core cycles, summed over all cores\n");
    g_string_append_printf(text, "%5s %12s %12s", "%", "busy", "instructions");
    for (unsigned cost = 0; cost < COSTS; cost++)
        g_string_append_printf(text, " %11s", headings[cost]);
    g_string_append(text, "  function\n");
    append_row(text, &total, "(total)", total.busy);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(rows), compare_busy_cycles);
    for (const GList *node = sorted; node; node = node->next)
        append_row(text, node->data, ((struct row *)node->data)->name, total.busy);
    return fputs(text->str, file) >= 0 && !fflush(file);
}
