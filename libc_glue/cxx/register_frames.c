/* Tells libgcc's unwinder where the image's frame tables are. The unwinder refers to this
 * function, so only a program that can throw is linked with it. */
#include <stdint.h>

extern const char creek_frames_start[];
void __register_frame_info(const void *frames, void *record);
void creek_register_frames(void);

__attribute__((constructor(101))) void creek_register_frames(void)
{
    static uintptr_t record[8]; /* storage for libgcc's struct object */
    __register_frame_info(creek_frames_start, record);
}
