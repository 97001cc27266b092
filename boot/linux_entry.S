/* The ELF entry point. No machine boots through it; Linux does if a user executes the image
 * directly. It makes two system calls of Linux's i386 ABI. */
#define SYSCALL_EXIT          1
#define SYSCALL_WRITE         4
#define STDERR                2
#define STATUS_CANNOT_EXECUTE 126

    .section .rodata
message:
    .ascii "This is a Creekbed image for the SCC, not a Linux program. "
    .ascii "Run it with: rccerun -nue CORE_COUNT IMAGE\n"
message_end:

    .text
    .globl creek_linux_entry
creek_linux_entry:
    movl $SYSCALL_WRITE, %eax
    movl $STDERR, %ebx
    movl $message, %ecx
    movl $message_end - message, %edx
    int $0x80
    movl $SYSCALL_EXIT, %eax
    movl $STATUS_CANNOT_EXECUTE, %ebx
    int $0x80

    .section .note.GNU-stack, "", @progbits
