/* Formats: Pentium Processor Family Developer's Manual, volume 3, chapters 11, 13 and 14. */
#include "arch/p54c/descriptors.h"

#include "arch/p54c/control.h"
#include "arch/uninitialised.h"

enum {
    THREAD_SELECTOR = 0x18,
    PROGRAM_SELECTOR = 0x20,
    DOUBLE_FAULT_SELECTOR = 0x28,
    SEGMENTS = 6
};
enum { DOUBLE_FAULT_STACK_WORDS = 4096, ESP_INDEX = 4 };

/* Base 0. Marked as accessed, or the processor would write to the read-only table. */
#define FLAT_CODE      0x00CF9B000000FFFFull
#define FLAT_DATA      0x00CF93000000FFFFull
#define TASK_SEGMENT   (0x0000890000000000ull | (sizeof(struct creek_task_state) - 1))
#define TASK_GATE      0x0000850000000000ull
#define INTERRUPT_GATE 0x00008E0000000000ull

struct __attribute__((packed)) table_register {
    uint16_t limit;
    const uint64_t *base;
};

const uint64_t creek_boot_gdt[] = {0, FLAT_CODE, FLAT_DATA};

struct creek_task_state creek_program_task;
static struct creek_task_state double_fault_task;
static uint32_t double_fault_stack[DOUBLE_FAULT_STACK_WORDS] CREEK_UNINITIALISED;
static uint64_t gdt[SEGMENTS] = {0, FLAT_CODE, FLAT_DATA};
static uint64_t idt[CREEK_VECTORS];

static void set_segment(uint32_t selector, uint64_t kind, const void *base)
{
    uint64_t address = (uintptr_t)base;
    gdt[selector / 8] = kind | (address & 0xFFFFFF) << 16 | address >> 24 << 56;
}

void creek_set_gate(uint32_t vector, uint32_t handler)
{
    idt[vector] = INTERRUPT_GATE | CREEK_CODE_SELECTOR << 16 | (handler & 0xFFFF) |
                  (uint64_t)(handler >> 16) << 48;
}

void creek_load_descriptors(uint32_t directory, const void *thread_pointer,
                            void (*on_double_fault)(void))
{
    double_fault_task.cr3 = directory;
    double_fault_task.eip = (uintptr_t)on_double_fault;
    double_fault_task.eflags = EFLAGS_RESERVED;
    double_fault_task.registers[ESP_INDEX] =
        (uintptr_t)&double_fault_stack[DOUBLE_FAULT_STACK_WORDS];
    double_fault_task.cs = CREEK_CODE_SELECTOR;
    double_fault_task.ds = double_fault_task.es = double_fault_task.fs = double_fault_task.ss =
        CREEK_DATA_SELECTOR;
    double_fault_task.gs = THREAD_SELECTOR;

    set_segment(THREAD_SELECTOR, FLAT_DATA, thread_pointer);
    set_segment(PROGRAM_SELECTOR, TASK_SEGMENT, &creek_program_task);
    set_segment(DOUBLE_FAULT_SELECTOR, TASK_SEGMENT, &double_fault_task);
    idt[CREEK_VECTOR_DOUBLE_FAULT] = TASK_GATE | DOUBLE_FAULT_SELECTOR << 16;

    struct table_register segments = {sizeof gdt - 1, gdt};
    struct table_register gates = {sizeof idt - 1, idt};
    __asm__ volatile("lgdt %0; lidt %1; ltr %w2; movl %3, %%gs" ::"m"(segments), "m"(gates),
                     "r"(PROGRAM_SELECTOR), "r"(THREAD_SELECTOR)
                     : "memory");
}
