/* A whole image for the last page of the boot slot. It prints a letter at each step: from ring 3
 * through a software interrupt (S), two faults in a row (G, G), and an NMI that it sends itself (N). */
#define BASE      0xFFFFF000
#define AT(label) (BASE + label - start)
#define GATE(label, type) .word AT(label) & 0xFFFF, 8, type << 8, 0xFFFF

        .code16
start:  lgdtl %cs:AT(gdt_pointer) & 0xFFFF
        mov $1, %ax
        lmsw %ax
        ljmpl $8, $AT(protected)

        .code32
protected:
        mov $0x10, %eax
        mov %eax, %ds
        mov %eax, %ss
        mov $0x8000, %esp
        lidt AT(idt_pointer)
        movl $0x8000, 0x1004 /* the task's ring 0 stack */
        movl $0x10, 0x1008
        mov $0x28, %eax
        ltr %ax
        movl $0x1FF, 0xFEE000F0 /* the APIC on, and LINT1 as NMI */
        movl $0x400, 0xFEE00360
        mov $0x3F8, %edx
        push $0x23
        push $0x9000
        push $2
        push $0x1B
        push $AT(user)
        iret

user:   mov $0x23, %eax
        mov %eax, %ds
        int $3
        hlt
        hlt
        orl $1, 0xF8000010
1:      jmp 1b

software:
        mov $'S', %al
        out %al, %dx
        iret

protection:
        mov $'G', %al
        out %al, %dx
        add $4, %esp
        incl (%esp)
        iret

nmi:    cmpl $0x9000, 12(%esp)
        jne 1f
        mov $'N', %al
        out %al, %dx
1:      hlt

        .balign 8
gdt:    .quad 0, 0x00CF9A000000FFFF, 0x00CF92000000FFFF, 0x00CFFA000000FFFF, 0x00CFF2000000FFFF
        .quad 0x0000890010000067
idt:    .fill 2, 8, 0
        GATE(nmi, 0x8E)
        GATE(software, 0xEE)
        .fill 9, 8, 0
        GATE(protection, 0x8E)
gdt_pointer:
        .word idt - gdt - 1
        .long AT(gdt)
idt_pointer:
        .word gdt_pointer - idt - 1
        .long AT(idt)

        .org 0xFF0
        .code16
        jmp start
        .org 0x1000
