#include "tools/sccmodel/code.h"

#include "tools/sccmodel/symbols.h"

#include <err.h>
#include <string.h>
#include <sys/mman.h>

/* With a hook at every instruction, a block of Unicorn holds at least this many bytes. */
enum { MIN_UNCUT_BYTES = 96 };

struct code_page {
    uint32_t linear, frame;
    struct code_page *alias; /* the next one with this frame */
    uint8_t bytes[PAGE_BYTES];
    bool translated[PAGE_BYTES];
    bool is_patched_constant[PAGE_BYTES]; /* in a wide displacement that a patch replaced */
};

uint8_t *window_create(void)
{
    uint8_t *window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (window == MAP_FAILED)
        err(1, "out of host memory: cannot reserve 4 GiB of address space for a core");
    madvise(window, WINDOW_BYTES, MADV_NOHUGEPAGE);
    return window;
}

struct code *code_create(void)
{
    struct code *code = g_new0(struct code, 1);
    code->window = window_create();
    code->pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    code->frames = g_hash_table_new(NULL, NULL);
    code->sites = g_hash_table_new_full(NULL, NULL, NULL, g_rc_box_release);
    return code;
}

void code_free(struct code *code)
{
    munmap(code->window, WINDOW_BYTES);
    g_hash_table_unref(code->pages);
    g_hash_table_unref(code->frames);
    g_hash_table_unref(code->sites);
    g_free(code);
}

void code_invalidate(struct code *code)
{
    g_hash_table_remove_all(code->pages);
    g_hash_table_remove_all(code->frames);
    g_hash_table_remove_all(code->sites);
    memset(code->recent, 0, sizeof code->recent);
    code->is_stale = false;
}

static struct code_page *find_page(GHashTable *table, uint32_t address)
{
    return g_hash_table_lookup(table, GUINT_TO_POINTER(address / PAGE_BYTES));
}

void code_load_page(struct core *core, uint32_t linear, mapping page)
{
    struct code *code = core->code;
    if (find_page(code->pages, linear))
        return;
    struct code_page *copy = g_new0(struct code_page, 1);
    copy->linear = linear;
    copy->frame = page & PAGE_FRAME;
    copy->alias = find_page(code->frames, copy->frame);
    for (unsigned offset = 0; offset < PAGE_BYTES; offset += LINE_BYTES)
        cache_peek(core, copy->frame + offset, copy->bytes + offset, LINE_BYTES);
    memcpy(code->window + linear, copy->bytes, PAGE_BYTES);
    g_hash_table_insert(code->pages, GUINT_TO_POINTER(linear / PAGE_BYTES), copy);
    g_hash_table_insert(code->frames, GUINT_TO_POINTER(copy->frame / PAGE_BYTES), copy);
    paging_mark_code(core, copy->frame);
}

bool code_is_in_frame(const struct core *core, uint32_t frame)
{
    return find_page(core->code->frames, frame);
}

static void mark_stale(struct core *core)
{
    core->code->is_stale = true;
    core->next_event = 0;
}

void code_handle_store(struct core *core, uint32_t physical, unsigned bytes, uint64_t value)
{
    for (struct code_page *page = find_page(core->code->frames, physical); page;
         page = page->alias) {
        for (unsigned i = 0; i < bytes; i++) {
            unsigned offset = physical % PAGE_BYTES + i;
            uint8_t byte = (uint8_t)(value >> 8 * i);
            if (page->bytes[offset] == byte)
                continue;
            page->bytes[offset] = core->code->window[page->linear + offset] = byte;
            if (page->translated[offset])
                mark_stale(core);
        }
    }
}

void code_handle_remapping(struct core *core)
{
    GHashTableIter iterator;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, core->code->pages);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const struct code_page *page = value;
        mapping now = paging_peek(core, page->linear);
        if (now && (now & PAGE_FRAME) != page->frame)
            mark_stale(core);
    }
}

/* Copies `bytes` unpatched bytes at `pc` to `to`, and marks the first `translated` as translated.
 */
static void copy_code(struct code *code, uint32_t pc, uint8_t *to, uint32_t bytes,
                      uint32_t translated)
{
    struct code_page *page = NULL;
    for (uint32_t i = 0; i < bytes; i++) {
        unsigned offset = (pc + i) % PAGE_BYTES;
        if (i == 0 || offset == 0)
            page = find_page(code->pages, pc + i);
        to[i] = page ? page->bytes[offset] : 0;
        if (page && i < translated)
            page->translated[offset] = true;
    }
}

bool code_is_x87_byte(const struct code *code, uint32_t linear)
{
    const struct code_page *page = find_page(code->pages, linear);
    unsigned offset = linear % PAGE_BYTES;
    return page && x87_is_opcode(page->bytes[offset]) && !page->is_patched_constant[offset];
}

static bool apply_patches(struct code *code, const struct block *block)
{
    bool changed = false;
    for (unsigned i = 0; i < block->patches->len; i++) {
        const struct patch *patch = &g_array_index(block->patches, struct patch, i);
        changed |= memcmp(code->window + patch->pc, patch->bytes, patch->length) != 0;
        memcpy(code->window + patch->pc, patch->bytes, patch->length);
        /* Only an x87 instruction that ends in a 4-byte displacement is this long. */
        for (uint32_t byte = patch->length - 4U; patch->length >= 6 && byte < patch->length;
             byte++) {
            struct code_page *page = find_page(code->pages, patch->pc + byte);
            if (page)
                page->is_patched_constant[(patch->pc + byte) % PAGE_BYTES] = true;
        }
    }
    return changed;
}

static uint32_t measure_block(struct core *core, uint32_t pc, bool is_32_bit)
{
    uint8_t text[MAX_BLOCK_BYTES + LONGEST_INSTRUCTION];
    uint32_t next_page = (pc & PAGE_FRAME) + PAGE_BYTES;
    copy_code(core->code, pc, text, sizeof text, 0);
    uint32_t bytes = block_measure(text, is_32_bit);
    mapping page = paging_peek(core, next_page);
    if (bytes < next_page - pc || !paging_allows(core, page, false))
        return MIN(bytes, next_page - pc);
    code_load_page(core, next_page, page);
    copy_code(core->code, pc, text, sizeof text, 0);
    return block_measure(text, is_32_bit);
}

static struct site *create_site(struct core *core, uint32_t pc, uint32_t bytes, bool is_32_bit)
{
    struct code *code = core->code;
    g_autofree uint8_t *text = g_malloc(bytes + LONGEST_INSTRUCTION);
    copy_code(code, pc, text, bytes + LONGEST_INSTRUCTION, bytes);
    struct block *block = block_decode(pc, text, bytes, is_32_bit, symbols_get_image(core->id));
    if (apply_patches(code, block)) {
        code->patched_pc = pc;
        code->patched_bytes = bytes;
        return NULL;
    }
    struct site *site = g_rc_box_new(struct site);
    *site = (struct site){
        .key = make_site_key(pc, bytes), .block = block, .fetch_epoch = core->tlbs.fetch_epoch - 1};
    return site;
}

/* Tracing makes Unicorn cut long blocks sooner. The model then measures the block itself, so that
 * tracing does not change modelled time. */
struct site *code_find_site(struct core *core, uint32_t pc, uint32_t bytes, bool is_32_bit)
{
    void *key = GSIZE_TO_POINTER(make_site_key(pc, bytes));
    struct site *site = g_hash_table_lookup(core->code->sites, key);
    if (site)
        return site;

    bool may_be_cut = core->code->is_traced && (bytes == 0 || bytes >= MIN_UNCUT_BYTES);
    uint32_t block_bytes = may_be_cut ? measure_block(core, pc, is_32_bit) : bytes;
    void *block_key = GSIZE_TO_POINTER(make_site_key(pc, block_bytes));
    site = g_hash_table_lookup(core->code->sites, block_key);
    if (!site) {
        site = create_site(core, pc, block_bytes, is_32_bit);
        if (!site)
            return NULL;
        g_hash_table_insert(core->code->sites, block_key, site);
    }
    if (key != block_key)
        g_hash_table_insert(core->code->sites, key, g_rc_box_acquire(site));
    return site;
}
