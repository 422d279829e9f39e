#include "base/digest.h"

#include <string.h>

/* The mix is one-to-one in each argument, so a change in a single word always changes the digest. */
static uint64_t stir(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state ^ state >> 29;
}

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size) {
    enum { LANES = 4 }; /* whose multiplications overlap */
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    for (size_t done = 0; done < size; done += sizeof lanes) {
        uint64_t words[LANES] = {0};
        if (size - done >= sizeof words)
            memcpy(words, (const char *)bytes + done, sizeof words);
        else
            memcpy(words, (const char *)bytes + done, size - done);
        for (int i = 0; i < LANES; i++)
            lanes[i] = stir(lanes[i], words[i]);
    }
    for (int i = 0; i < LANES; i++)
        digest = stir(digest, lanes[i]);
    return stir(stir(digest, size), 0);
}
