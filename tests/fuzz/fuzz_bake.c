/* Files of the bake cache. The checksum is put right, so that what lies behind it is reached. */
#include "bake/bake_file.h"
#include "base/digest.h"
#include "fuzz/fuzz.h"
#include "support/scratch.h"
#include "support/view.h"

enum { CHECKSUM_AT = 16, KEY_AT = 24, COUNTS_AT = 32, HEADER_BYTES = 80, MOST_BYTES = 1 << 16 };

static View view;

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count;
    (void)arguments;
    view_open(&view, read_all(RAYTTY_ROOT "/tests/bake/format-1.scene").bytes, 0);
    const FileData sample = read_all(RAYTTY_ROOT "/tests/bake/format-1.bake");
    write_bytes("corpus/seed", sample.bytes, sample.size);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const size_t ITEM_BYTES[] = {sizeof(uint32_t), sizeof(StoreCell), sizeof(OccludedCell), sizeof(Rgb)};
    static char file[MOST_BYTES];
    size = min_size(size, MOST_BYTES);
    memset(file, 0, HEADER_BYTES);
    memcpy(file, bytes, size);
    uint64_t key = 0;
    uint32_t counts[4];
    memcpy(&key, file + KEY_AT, sizeof key);
    memcpy(counts, file + COUNTS_AT, sizeof counts);
    uint64_t sum = digest_add(0, file + KEY_AT, HEADER_BYTES - KEY_AT);
    for (size_t i = 0, at = HEADER_BYTES; i < 4 && at + counts[i] * ITEM_BYTES[i] <= size;
         at += counts[i] * ITEM_BYTES[i], i++)
        sum = digest_add(sum, file + at, counts[i] * ITEM_BYTES[i]);
    memcpy(file + CHECKSUM_AT, &sum, sizeof sum);
    write_bytes("a.bake", file, size);
    LightStore *store = bake_file_read("a.bake", &view.world, key);
    if (store)
        trace_across(&view.world, store);
    light_store_free(store);
    return 0;
}
