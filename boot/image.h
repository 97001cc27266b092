/* Symbols that linker/image.lds.S defines. */
#ifndef BOOT_IMAGE_H
#define BOOT_IMAGE_H

extern char creek_code_start[], creek_code_end[];
extern char creek_data_start[], creek_data_end[];
extern char creek_thread_pointer[];
extern char creek_bss_end[];
extern char creek_image_end[];

/* Its address is the value: rccecc overrides it for -mpc32 and -mpc64. */
extern char creek_x87_control_word[];

#endif
