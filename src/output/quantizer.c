/* The cluster with the most error is cut in two until there are enough (Orchard and Bouman, "Color Quantization of
 * Images", 1991), and Lloyd's algorithm then moves the entries to the centres of what they really serve. */
#include "output/quantizer.h"

#include "base/random.h"

enum { MAX_SAMPLES = 1 << 15, TABLE_SLOTS = 2 * MAX_SAMPLES, PIXELS_TO_LOOK_AT = 1 << 18, LLOYD_STEPS = 3 };

/* A slot of answers holds a colour and its entry. They all start with the answer for white. */
enum { WHITE_KEY = 0xFFFFFF };

static const float FAR_AWAY = 1e4F;

struct ColorCount {
    Lab lab;
    uint32_t key;
    float pixels;
};

typedef struct Cluster {
    size_t first, end; /* of the samples */
    Lab mean;
    int axis;    /* along which it is widest */
    float error; /* along that axis */
} Cluster;

void quantizer_init(Quantizer *quantizer, Arena *arena) {
    *quantizer = (Quantizer){.samples = ARENA_ARRAY(arena, ColorCount, MAX_SAMPLES),
                             .table = ARENA_ARRAY(arena, uint32_t, TABLE_SLOTS)};
}

/* The pixels are visited in an order that spreads any first few evenly over all the bitmaps, so stopping early is fair.
 * Returns the number of samples, which are weighted as if every pixel had been counted. */
static size_t count_colors(Quantizer *quantizer, const Bitmap *bitmaps, size_t count) {
    const uint64_t prime = 2654435761U;
    const size_t area = bitmap_area(bitmaps);
    const size_t width = (size_t)bitmaps->width;
    const size_t total = area * count;
    const size_t step = (size_t)(prime % total);
    memset(quantizer->table, 0, TABLE_SLOTS * sizeof *quantizer->table);
    size_t samples = 0;
    size_t seen = 0;
    for (size_t at = 0; seen < min_size(total, PIXELS_TO_LOOK_AT) && samples < MAX_SAMPLES; seen++) {
        const uint32_t inside = (uint32_t)(count == 1 ? at : at % area);
        const Rgba8 pixel = bitmap_row(&bitmaps[count == 1 ? 0 : at / area], (int)(inside / width))[inside % width];
        at = at + step < total ? at + step : at + step - total;
        if (!rgba8_is_solid(pixel))
            continue;
        size_t slot = hash_mix(rgba8_key(pixel)) % TABLE_SLOTS;
        while (quantizer->table[slot] && quantizer->samples[quantizer->table[slot] - 1].key != rgba8_key(pixel))
            slot = (slot + 1) % TABLE_SLOTS;
        if (!quantizer->table[slot]) {
            quantizer->samples[samples++] = (ColorCount){lab_from_rgba8(pixel), rgba8_key(pixel), 0};
            quantizer->table[slot] = (uint32_t)samples;
        }
        quantizer->samples[quantizer->table[slot] - 1].pixels++;
    }
    for (size_t i = 0; i < samples; i++)
        quantizer->samples[i].pixels *= (float)total / (float)seen;
    return samples;
}

static Cluster cluster_of(const ColorCount *samples, size_t first, size_t end) {
    Lab sum = {0};
    float pixels = 0;
    for (size_t i = first; i < end; i++) {
        sum += samples[i].lab * samples[i].pixels;
        pixels += samples[i].pixels;
    }
    Cluster cluster = {first, end, sum / max_f(pixels, 1e-9F), 0, 0};
    Lab errors = {0};
    for (size_t i = first; i < end; i++)
        errors += (samples[i].lab - cluster.mean) * (samples[i].lab - cluster.mean) * samples[i].pixels;
    for (int axis = 1; axis < 3; axis++)
        cluster.axis = errors[axis] > errors[cluster.axis] ? axis : cluster.axis;
    cluster.error = end - first > 1 ? errors[cluster.axis] : 0;
    return cluster;
}

/* Returns where the samples above the mean now start. */
static size_t partition(ColorCount *samples, const Cluster *cluster) {
    size_t middle = cluster->first;
    for (size_t i = cluster->first; i < cluster->end; i++)
        if (samples[i].lab[cluster->axis] <= cluster->mean[cluster->axis]) {
            const ColorCount low = samples[i];
            samples[i] = samples[middle];
            samples[middle++] = low;
        }
    return middle;
}

static void split_clusters(Quantizer *quantizer, size_t samples, QuantizerSettings settings) {
    Cluster clusters[QUANTIZER_MAX_COLORS] = {cluster_of(quantizer->samples, 0, samples)};
    int count = 1;
    while (count < settings.max_colors) {
        Cluster *worst = clusters;
        for (int i = 1; i < count; i++)
            worst = clusters[i].error > worst->error ? &clusters[i] : worst;
        if (0.75F * worst->error <= settings.least_gain) /* halving an even spread leaves a quarter of its error */
            break;
        const size_t middle = partition(quantizer->samples, worst);
        if (middle == worst->first || middle == worst->end) {
            worst->error = 0;
            continue;
        }
        clusters[count++] = cluster_of(quantizer->samples, middle, worst->end);
        *worst = cluster_of(quantizer->samples, worst->first, middle);
    }
    quantizer->count = count;
    for (int i = 0; i < count; i++)
        quantizer->labs[i] = clusters[i].mean;
}

static void fill_planes(Quantizer *quantizer) {
    for (int i = 0; i < QUANTIZER_MAX_COLORS; i++)
        for (int axis = 0; axis < 3; axis++)
            quantizer->planes[i / 4][axis][i % 4] = i < quantizer->count ? quantizer->labs[i][axis] : FAR_AWAY;
}

/* The entry's number rides in the low bits of its distance, so one minimum finds both. */
static uint8_t search(const Quantizer *quantizer, Lab color) {
    Float4 least = float4_splat(INFINITY);
    Int4 entries = {0x100, 0x101, 0x102, 0x103};
    for (int group = 0; 4 * group < quantizer->count; group++, entries += 4) {
        const Float4 l = quantizer->planes[group][0] - color[0];
        const Float4 a = quantizer->planes[group][1] - color[1];
        const Float4 b = quantizer->planes[group][2] - color[2];
        least = float4_min(least, (Float4)(((Int4)(l * l + a * a + b * b + 1e-6F) & ~0x1FF) | entries));
    }
    return (uint8_t)bits_of_float(min_f(min_f(least[0], least[1]), min_f(least[2], least[3])));
}

static void move_to_centres(Quantizer *quantizer, size_t samples) {
    Lab sums[QUANTIZER_MAX_COLORS] = {0};
    float pixels[QUANTIZER_MAX_COLORS] = {0};
    fill_planes(quantizer);
    for (const ColorCount *sample = quantizer->samples; sample < quantizer->samples + samples; sample++) {
        const uint8_t entry = search(quantizer, sample->lab);
        sums[entry] += sample->lab * sample->pixels;
        pixels[entry] += sample->pixels;
    }
    for (int i = 0; i < quantizer->count; i++)
        if (pixels[i] > 0)
            quantizer->labs[i] = sums[i] / pixels[i];
}

/* Of the eight codes round a colour, the nearest in L*a*b*: rounding each channel alone can tint a grey. */
static Srgb8 nearest_code(Lab *color, int levels) {
    const Srgb8 exact = srgb8_from_rgb(rgb_from_lab(*color));
    const int top = levels - 1;
    const int floors[3] = {exact.r * top / 255, exact.g * top / 255, exact.b * top / 255};
    const Lab wanted = *color;
    Srgb8 best = {0};
    float least = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        uint8_t code[3];
        uint8_t shown[3];
        for (int i = 0; i < 3; i++) {
            code[i] = (uint8_t)min_i(floors[i] + (corner >> i & 1), top);
            shown[i] = (uint8_t)((code[i] * 255 + top / 2) / top);
        }
        const Lab lab = lab_from_rgba8((Rgba8){shown[0], shown[1], shown[2], 0});
        if (lab_distance2(lab, wanted) < least) {
            least = lab_distance2(lab, wanted);
            best = (Srgb8){code[0], code[1], code[2]};
            *color = lab;
        }
    }
    return best;
}

static void round_and_sort(Quantizer *quantizer, int levels) {
    for (int i = 0; i < quantizer->count; i++) {
        Lab lab = quantizer->labs[i];
        const Srgb8 code = nearest_code(&lab, levels);
        int place = i;
        for (; place > 0 && quantizer->labs[place - 1][0] > lab[0]; place--) {
            quantizer->labs[place] = quantizer->labs[place - 1];
            quantizer->codes[place] = quantizer->codes[place - 1];
        }
        quantizer->labs[place] = lab;
        quantizer->codes[place] = code;
    }
}

void quantizer_train(Quantizer *quantizer, const Bitmap *bitmaps, size_t count, QuantizerSettings settings) {
    const size_t samples = count_colors(quantizer, bitmaps, count);
    split_clusters(quantizer, samples, settings);
    for (int step = 0; step < LLOYD_STEPS; step++)
        move_to_centres(quantizer, samples);
    round_and_sort(quantizer, settings.levels);
    fill_planes(quantizer);
    const uint32_t white = search(quantizer, lab_from_rgb(rgb_grey(1)));
    for (size_t slot = 0; slot < TABLE_SLOTS; slot++)
        quantizer->table[slot] = (uint32_t)WHITE_KEY << 8 | white;
}

uint8_t quantizer_nearest(const Quantizer *quantizer, Rgba8 pixel) {
    const uint32_t key = rgba8_key(pixel);
    uint32_t *slot = &quantizer->table[hash_mix(key) % TABLE_SLOTS];
    uint32_t answer = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (answer >> 8 != key) {
        answer = key << 8 | search(quantizer, lab_from_rgba8(pixel));
        __atomic_store_n(slot, answer, __ATOMIC_RELAXED);
    }
    return (uint8_t)answer;
}
