/* Top-down binned SAH (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007), straight to wide
 * nodes: a node keeps splitting its largest child until it has eight. Near the root the threads share the binning;
 * below that each takes whole subtrees. */
#include "accel/bvh.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAX_BINS = 32,
    SAH_DEPTH = BVH_MAX_DEPTH - 28, /* deeper runs are halved, and 27 halvings finish BVH_MAX_BOXES */
    SHARED_BINNING_MIN = 16384,     /* boxes; below it, merging the parts costs more than it saves */
    BINNING_PARTS = 16,
    MAX_SUBTREES = 1024,
    BINNED_SAMPLE = 1024, /* a run with many times as many boxes is judged by every third to seventh */
};

typedef struct Box4 {
    Float4 min, max;
} Box4;

typedef struct BoxRange {
    uint32_t first, count;
    Box4 bounds;
    Box4 centers; /* bounds of min + max: twice the centres */
} BoxRange;

typedef struct Bins {
    Box4 bounds[3][MAX_BINS];
    uint32_t counts[3][MAX_BINS];
} Bins;

typedef struct Binning {
    const BvhBox *boxes;
    uint32_t box_count, stride; /* of those that are binned */
    int bin_count;
    Float4 origin, scale;
    Bins *parts;
} Binning;

typedef struct Split {
    int axis; /* negative if no plane separates the run */
    int first_right_bin;
} Split;

typedef struct Subtree {
    BoxRange run;
    int depth;
    BvhRef *ref_out;
} Subtree;

typedef struct BvhBuilder {
    BvhBox *boxes;
    BvhNode *nodes;
    uint32_t leaf_size;
    const Progress *progress;
    atomic_uint node_count;
    uint32_t subtree_size; /* runs this small are put off, to be built in parallel */
    size_t subtree_count;
    Subtree subtrees[MAX_SUBTREES];
} BvhBuilder;

static Box4 box4_empty(void) {
    return (Box4){float4_splat(INFINITY), float4_splat(-INFINITY)};
}

static Box4 box4_union(Box4 a, Box4 b) {
    return (Box4){float4_min(a.min, b.min), float4_max(a.max, b.max)};
}

static float box4_half_area(Box4 box) {
    const Float4 size = box.max - box.min;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static Box4 box4_load(const BvhBox *box) {
    Box4 loaded;
    memcpy(&loaded, box, sizeof loaded);
    loaded.min = (Float4)((Int4)loaded.min & (Int4){-1, -1, -1, 0}); /* as a float, the id is a slow denormal */
    return loaded;
}

static void range_add(BoxRange *run, Box4 box) {
    const Float4 center = box.min + box.max;
    run->bounds = box4_union(run->bounds, box);
    run->centers = box4_union(run->centers, (Box4){center, center});
    run->count++;
}

static BoxRange range_measure(const BvhBox *boxes, uint32_t first, uint32_t count) {
    BoxRange run = {first, 0, box4_empty(), box4_empty()};
    for (uint32_t i = 0; i < count; i++)
        range_add(&run, box4_load(&boxes[first + i]));
    return run;
}

static Int4 bins_of(const Binning *binning, Box4 box) {
    return __builtin_convertvector((box.min + box.max - binning->origin) * binning->scale, Int4);
}

static void fill_bins(const Binning *binning, size_t first, size_t end, Bins *bins_out) {
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < binning->bin_count; bin++) {
            bins_out->bounds[axis][bin] = box4_empty();
            bins_out->counts[axis][bin] = 0;
        }
    for (size_t i = first; i < end; i++) {
        const Box4 box = box4_load(&binning->boxes[i * binning->stride]);
        const Int4 bin = bins_of(binning, box);
        for (int axis = 0; axis < 3; axis++) {
            bins_out->bounds[axis][bin[axis]] = box4_union(bins_out->bounds[axis][bin[axis]], box);
            bins_out->counts[axis][bin[axis]]++;
        }
    }
}

static void fill_bins_task(void *context, size_t part) {
    const Binning *binning = context;
    const size_t count = binning->box_count;
    fill_bins(binning, count * part / BINNING_PARTS, count * (part + 1) / BINNING_PARTS, &binning->parts[part]);
}

static void fill_bins_shared(Binning binning, Pool *pool, Bins *bins_out) {
    Bins parts[BINNING_PARTS];
    binning.parts = parts;
    pool_run(pool, BINNING_PARTS, fill_bins_task, &binning);
    *bins_out = parts[0];
    for (int part = 1; part < BINNING_PARTS; part++)
        for (int axis = 0; axis < 3; axis++)
            for (int bin = 0; bin < binning.bin_count; bin++) {
                bins_out->bounds[axis][bin] = box4_union(bins_out->bounds[axis][bin], parts[part].bounds[axis][bin]);
                bins_out->counts[axis][bin] += parts[part].counts[axis][bin];
            }
}

/* A leaf costs one vector test however full it is, so cost goes by leaves and not by boxes. */
static float side_cost(Box4 bounds, uint32_t count, uint32_t leaf_size) {
    const uint32_t leaves = /* a division by a constant is much the quicker */
        leaf_size == BVH_WIDTH ? (count + BVH_WIDTH - 1) / BVH_WIDTH : (count + leaf_size - 1) / leaf_size;
    return count ? box4_half_area(bounds) * (float)leaves : INFINITY;
}

static Split cheapest_split(const Bins *bins, int bin_count, uint32_t leaf_size) {
    Split best = {-1, 0};
    float best_cost = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float right_cost[MAX_BINS];
        Box4 side = box4_empty();
        uint32_t count = 0;
        for (int bin = bin_count - 1; bin > 0; bin--) {
            side = box4_union(side, bins->bounds[axis][bin]);
            count += bins->counts[axis][bin];
            right_cost[bin] = side_cost(side, count, leaf_size);
        }
        side = box4_empty();
        count = 0;
        for (int bin = 1; bin < bin_count; bin++) {
            side = box4_union(side, bins->bounds[axis][bin - 1]);
            count += bins->counts[axis][bin - 1];
            const float cost = side_cost(side, count, leaf_size) + right_cost[bin];
            if (cost < best_cost) {
                best_cost = cost;
                best = (Split){axis, bin};
            }
        }
    }
    return best;
}

static void partition(BvhBox *boxes, BoxRange run, const Binning *binning, Split split, BoxRange *left_out,
                      BoxRange *right_out) {
    BoxRange left = {run.first, 0, box4_empty(), box4_empty()};
    BoxRange right = left;
    BvhBox *low = boxes + run.first;
    BvhBox *high = low + run.count;
    while (low < high) {
        const BvhBox entry = *low;
        const Box4 box = box4_load(low);
        if (bins_of(binning, box)[split.axis] < split.first_right_bin) {
            range_add(&left, box);
            low++;
        } else {
            range_add(&right, box);
            *low = *--high;
            *high = entry;
        }
    }
    right.first += left.count;
    *left_out = left;
    *right_out = right;
}

static void split_range(const BvhBuilder *builder, BoxRange run, int depth, Pool *pool, BoxRange *left_out,
                        BoxRange *right_out) {
    const int bin_count = (int)min_size(MAX_BINS, 4 + run.count / 8);
    const Float4 extent = run.centers.max - run.centers.min;
    const Float4 scale = float4_select(extent > 1e-30F, (float)bin_count * 0.9999F / extent, float4_splat(0));
    const uint32_t stride = (uint32_t)min_size(run.count / BINNED_SAMPLE, 6) | 1; /* odd, as meshes come in quads */
    const Binning binning = {
        builder->boxes + run.first, run.count / stride, stride, bin_count, run.centers.min, scale, NULL};
    Bins bins;
    if (pool_threads(pool) > 1 && binning.box_count >= SHARED_BINNING_MIN)
        fill_bins_shared(binning, pool, &bins);
    else
        fill_bins(&binning, 0, binning.box_count, &bins);
    const Split split = cheapest_split(&bins, bin_count, builder->leaf_size);
    if (split.axis >= 0 && depth < SAH_DEPTH) {
        partition(builder->boxes, run, &binning, split, left_out, right_out);
    } else {
        const uint32_t half = run.count / 2;
        *left_out = range_measure(builder->boxes, run.first, half);
        *right_out = range_measure(builder->boxes, run.first + half, run.count - half);
    }
}

/* The child most worth splitting, or -1 if all are leaves. */
static int largest_child(const BoxRange *children, int count, uint32_t leaf_size) {
    int largest = -1;
    for (int i = 0; i < count; i++)
        if (children[i].count > leaf_size &&
            (largest < 0 || box4_half_area(children[i].bounds) > box4_half_area(children[largest].bounds)))
            largest = i;
    return largest;
}

/* A few units in the last place, so that a ray along a face is inside the box. */
static Box4 box4_padded(Box4 box) {
    const Float4 margin = float4_max(float4_abs(box.min), float4_abs(box.max)) * 0x1p-21F + 1e-20F;
    return (Box4){box.min - margin, box.max + margin};
}

/* `pool` is NULL inside a subtree. */
static void build(BvhBuilder *builder, Subtree tree, Pool *pool) {
    if (tree.run.count <= builder->leaf_size) {
        *tree.ref_out = bvh_leaf(tree.run.first, tree.run.count);
        return;
    }
    if (pool && tree.run.count <= builder->subtree_size && builder->subtree_count < MAX_SUBTREES) {
        builder->subtrees[builder->subtree_count++] = tree;
        return;
    }
    if (progress_is_cancelled(builder->progress))
        return;
    BoxRange children[BVH_WIDTH] = {tree.run};
    int count = 1;
    for (; count < BVH_WIDTH; count++) {
        const int largest = largest_child(children, count, builder->leaf_size);
        if (largest < 0)
            break;
        split_range(builder, children[largest], tree.depth, pool, &children[largest], &children[count]);
    }
    *tree.ref_out = atomic_fetch_add(&builder->node_count, 1);
    BvhNode *node = &builder->nodes[*tree.ref_out];
    node->child_count = (uint32_t)count;
    for (int i = 0; i < BVH_WIDTH; i++) {
        const Box4 box = i < count ? box4_padded(children[i].bounds) : box4_empty();
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][i] = box.min[axis];
            node->planes[axis][1][i] = box.max[axis];
        }
    }
    for (int i = 0; i < count; i++)
        build(builder, (Subtree){children[i], tree.depth + 1, &node->children[i]}, pool);
}

static void build_subtree_task(void *context, size_t index) {
    BvhBuilder *builder = context;
    build(builder, builder->subtrees[index], NULL);
}

/* A node with a node below it is full, and any other holds more boxes than a leaf could. */
size_t bvh_node_capacity(size_t box_count, uint32_t leaf_size) {
    return box_count / (leaf_size + 1) + box_count / (BVH_WIDTH - 1) + 1;
}

Bvh bvh_build(BvhBox *boxes, size_t box_count, uint32_t leaf_size, BvhNode *nodes, Pool *pool,
              const Progress *progress) {
    Bvh bvh = {nodes, 0, BVH_NONE};
    if (box_count == 0)
        return bvh;
    BvhBuilder builder = {.boxes = boxes, .nodes = nodes, .leaf_size = leaf_size, .progress = progress};
    builder.subtree_size = (uint32_t)max_size(1024, box_count / (8 * (size_t)pool_threads(pool)));
    build(&builder, (Subtree){range_measure(boxes, 0, (uint32_t)box_count), 0, &bvh.root}, pool);
    pool_run(pool, builder.subtree_count, build_subtree_task, &builder);
    bvh.node_count = atomic_load(&builder.node_count);
    return progress_is_cancelled(progress) ? (Bvh){nodes, 0, BVH_NONE} : bvh;
}

static size_t number_leaves_below(BvhNode *nodes, BvhRef *ref, BvhRef *leaves_out, size_t count) {
    if (*ref & BVH_LEAF) {
        leaves_out[count] = *ref;
        *ref = bvh_leaf((uint32_t)count, bvh_leaf_size(*ref));
        return count + 1;
    }
    for (uint32_t i = 0; i < nodes[*ref].child_count; i++)
        count = number_leaves_below(nodes, &nodes[*ref].children[i], leaves_out, count);
    return count;
}

size_t bvh_number_leaves(Bvh *bvh, BvhRef *leaves_out) {
    return bvh->root == BVH_NONE ? 0 : number_leaves_below(bvh->nodes, &bvh->root, leaves_out, 0);
}
