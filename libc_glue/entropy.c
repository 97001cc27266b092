/* Random bytes for seeds, not for keys: the SCC has no entropy source, so they come from SplitMix64
 * (Steele, Lea and Flood, 2014), seeded by the UE and the launcher's entropy, which is constant on
 * the model. */
#include "arch/machine.h"
#include "libc_glue/host/file.h"

#include <sys/random.h>

enum { GETENTROPY_MAXIMUM_BYTES = 256 };

static uint64_t mix_bits(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

static uint64_t generate_word(void)
{
    static uint64_t counter;
    counter += 0x9E3779B97F4A7C15u;
    /* The timestamp distinguishes runs of one image that was flashed without a launcher. */
    uint64_t seed = creek_boot.flags & CREEK_BOOT_NO_HOST ? creek_start_timestamp : 0;
    for (size_t i = 0; i < sizeof creek_boot.entropy / sizeof *creek_boot.entropy; i++)
        seed = mix_bits(seed + creek_boot.entropy[i] + ((uint64_t)creek_my_ue << 32));
    return mix_bits(seed + counter);
}

ssize_t getrandom(void *buffer, size_t bytes, unsigned)
{
    uint64_t word = 0;
    for (size_t i = 0; i < bytes; i++, word >>= 8) {
        if (i % sizeof word == 0)
            word = generate_word();
        ((uint8_t *)buffer)[i] = (uint8_t)word;
    }
    return (ssize_t)bytes;
}

int getentropy(void *buffer, size_t bytes)
{
    if (bytes > GETENTROPY_MAXIMUM_BYTES)
        return creek_fail(EIO);
    getrandom(buffer, bytes, 0);
    return 0;
}
