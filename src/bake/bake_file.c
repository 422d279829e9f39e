#include "bake/bake_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"

enum { PARTS = 4 };

typedef struct Header {
    char magic[12];
    uint32_t version;  /* in the machine's byte order, so that the other order is simply another version */
    uint64_t checksum; /* of all that follows it */
    uint64_t key;
    uint32_t counts[PARTS];
    Focus focus;
    float ambient[4];
} Header;

_Static_assert(sizeof(Header) == 80 && sizeof(StoreCell) == 20 && sizeof(OccludedCell) == 64,
               "these are the file's layout");

static const char MAGIC[12] = "raytty bake\n";
static const size_t ITEM_BYTES[PARTS] = {sizeof(uint32_t), sizeof(StoreCell), sizeof(OccludedCell), sizeof(Rgb)};

static char *part_of(const LightStore *store, size_t part) {
    char *const parts[PARTS] = {(char *)store->first_cell.items, (char *)store->cells.items,
                                (char *)store->divides.items, (char *)store->lights.items};
    return parts[part];
}

static uint64_t checksum_of(const Header *header, const LightStore *store) {
    uint64_t sum = digest_add(0, (const char *)header + offsetof(Header, key), sizeof *header - offsetof(Header, key));
    for (size_t i = 0; i < PARTS; i++)
        sum = digest_add(sum, part_of(store, i), header->counts[i] * ITEM_BYTES[i]);
    return sum;
}

bool bake_file_write(int fd, const LightStore *store, uint64_t key, Error *error) {
    Header header = {.version = BAKE_FILE_VERSION,
                     .key = key,
                     .counts = {(uint32_t)store->first_cell.count, (uint32_t)store->cells.count,
                                (uint32_t)store->divides.count, (uint32_t)store->lights.count},
                     .focus = store->focus,
                     .ambient = {store->ambient[0], store->ambient[1], store->ambient[2]}};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    header.checksum = checksum_of(&header, store);
    bool ok = file_write(fd, (const char *)&header, sizeof header, error);
    for (size_t i = 0; ok && i < PARTS; i++)
        ok = file_write(fd, part_of(store, i), header.counts[i] * ITEM_BYTES[i], error);
    return ok;
}

static bool are_sites(const LightStore *store, const uint32_t sites[4]) {
    return max_size(max_size(sites[0], sites[1]), max_size(sites[2], sites[3])) < store->lights.count;
}

/* A grid's cells come after it, so that a look-up ends. */
static bool is_sound(const LightStore *store, size_t index) {
    const StoreCell *cell = &store->cells.items[index];
    if (cell->apex > 2 || cell->bits[0] > STORE_PLACE_BITS || cell->bits[1] > STORE_PLACE_BITS)
        return false;
    switch (cell->kind) {
    case STORE_EMPTY: return true;
    case STORE_SMOOTH: return are_sites(store, cell->at);
    case STORE_OCCLUDED:
        return cell->at[0] < store->divides.count && are_sites(store, store->divides.items[cell->at[0]].sites);
    case STORE_GRID:
        return cell->at[0] > index && cell->at[1] <= cell->bits[0] && cell->at[2] <= cell->bits[1] &&
               cell->at[0] + ((uint64_t)1 << (cell->at[1] + cell->at[2])) <= store->cells.count;
    default: return false;
    }
}

static bool fits(const LightStore *store, const TraceScene *world) {
    bool ok = store->first_cell.count == world->tlas.instance_count;
    for (size_t i = 0; ok && i < store->first_cell.count; i++)
        ok = store->first_cell.items[i] == NO_PATCHES ||
             store->first_cell.items[i] + patch_count(&world->instances[i]) <= store->cells.count;
    for (size_t i = 0; ok && i < store->cells.count; i++)
        ok = is_sound(store, i);
    return ok;
}

static bool read_store(FILE *file, size_t size, uint64_t key, LightStore *store) {
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 ||
        header.version != BAKE_FILE_VERSION || header.key != key)
        return false;
    size_t expected = sizeof header;
    for (size_t i = 0; i < PARTS; i++)
        expected += header.counts[i] * ITEM_BYTES[i];
    bool ok = size == expected && ARRAY_RESIZE(store->first_cell, header.counts[0]) &&
              ARRAY_RESIZE(store->cells, header.counts[1]) && ARRAY_RESIZE(store->divides, header.counts[2]) &&
              ARRAY_RESIZE(store->lights, header.counts[3]);
    for (size_t i = 0; ok && i < PARTS; i++)
        ok = header.counts[i] == 0 ||
             fread(part_of(store, i), ITEM_BYTES[i], header.counts[i], file) == header.counts[i];
    store->focus = header.focus;
    store->ambient = rgb(header.ambient[0], header.ambient[1], header.ambient[2]);
    return ok && checksum_of(&header, store) == header.checksum;
}

LightStore *bake_file_read(const char *path, const TraceScene *world, uint64_t key) {
    Error ignored;
    size_t size = 0;
    const int fd = file_open(path, SIZE_MAX, &size, &ignored);
    FILE *file = fd >= 0 ? fdopen(fd, "rb") : NULL;
    LightStore *store = calloc(1, sizeof *store);
    const bool ok = file && store && read_store(file, size, key, store) && fits(store, world);
    if (file)
        fclose(file);
    else if (fd >= 0)
        close(fd);
    if (!ok)
        light_store_free(store);
    return ok ? store : NULL;
}
