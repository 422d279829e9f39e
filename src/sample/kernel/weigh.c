/* Weighs regions, one in each lane, by the variance in L*a*b* of their borders. There are three ways to spend rays:
 *
 *   halve a gap    Two samples of the border differ, so an edge crosses between them, and it is not known where.
 *   split          The variance remains even along the best direction, so one straight edge does not explain it.
 *   follow a lead  A sample differs from those on both sides of it, so a thin line may go on through the region.
 *
 * Each has a gain: about the squared ΔE that a ray would take out of the picture. The constants were fitted to rendered
 * pictures of scenes and models, at 2.5 and 10 rays in 100 pixels. */
#include "base/kernel_set.h"
#include "sample/kernel/borders.h"

WeighRegions WITH_SET(weigh_regions, KERNEL_SET);

/* A region's error, in ΔE², is these shares of its variance along the best direction and of its whole variance. The
 * first is forgiven a share of the blur in its border, which halving the gaps will mend more cheaply. */
static const float ORIENTED_WEIGHT = 0.8F;
static const float PLAIN_WEIGHT = 0.005F;
static const float BLUR_ALLOWANCE = 0.06F;

/* The variance that is off the main axis is not compared along chords, and this share of it is taken to remain. */
static const float OFF_AXIS_SHARE = 0.4F;

/* With less variance than this, in ΔE², no edge shows and no direction is sought. */
static const float FLAT_VARIANCE = 2;

/* A direction is clear in a region of at least this variance, if it leaves at most this share of it. */
static const float CLEAR_VARIANCE = 10;
static const float CLEAR_SHARE = 0.12F;

/* The fill gives the best direction half of the say when it leaves this share of the variance. */
static const float EVEN_SHARE = 0.18F;

/* A lead stands out by at least this squared ΔE, and by this many times the variance: in a busy region it means little.
 */
static const float LEAD_CONTRAST = 200;
static const float LEAD_OVER_VARIANCE = 4;

/* A region also takes the steps that gain at least these shares of its best one, which saves rounds. */
static const float GAP_SHARE = 0.3F;
static const float SPLIT_SHARE = 0.6F;

typedef struct GapGains {
    Lanes best;
    Lanes blur; /* the mean, round the border, of the squared ΔE across the gap at each pixel */
} GapGains;

/* An edge that is misplaced in a gap is misplaced for some way into the regions on both sides. Leaves each gap's gain
 * in place of its contrast. */
KERNEL_INLINE GapGains weigh_gaps(Borders *borders, float doubt) {
    const Lanes depth = borders->size * (1.0F / 48);
    GapGains gains = {0};
    for (int place = 1; place <= borders->places; place++) {
        const Lanes gap = borders->gaps[place];
        gains.blur = lanes_madd(borders->contrasts[place], gap, gains.blur);
        borders->contrasts[place] =
            lanes_where(lanes_over(gap, 1), (borders->contrasts[place] + doubt) * gap * gap * depth);
        gains.best = lanes_max(gains.best, borders->contrasts[place]);
    }
    gains.blur /= borders->size * (float)SIDES;
    return gains;
}

/* The middles of the gaps whose gain is above `least`. Returns how many there are. */
KERNEL_INLINE LaneInts choose_gaps(const Borders *borders, Lanes least, LaneInts wanted_out[SIDES]) {
    LaneInts count = {0};
    for (int side = 0, place = 1; side < SIDES; side++) {
        LaneInts along = {0};
        wanted_out[side] = along;
        for (int i = 0; i < borders->side_places; i++, place++) {
            along += borders->step;
            const LaneInts is_chosen = ints_either(lanes_below(least, borders->contrasts[place]), 1, 0);
            const LaneInts middle = (along - ((ints_from_lanes(borders->gaps[place]) + 1) >> 1)) & 31;
            wanted_out[side] |= (LaneInts)((LaneUints)is_chosen << (LaneUints)middle);
            count += is_chosen;
        }
    }
    return count;
}

typedef struct Leads {
    LaneInts place; /* in pixels */
    Lanes gain;
} Leads;

/* The sample that stands out most, in the same sense, from the border on both sides of it. */
KERNEL_INLINE Leads find_leads(const Borders *borders, Lanes variance) {
    const int reach = clamp_i(borders->side_places / 2, 1, 3);
    const Lanes least = lanes_at_least(variance * LEAD_OVER_VARIANCE, LEAD_CONTRAST);
    LaneInts best_place = {0};
    Lanes best = least;
    for (int place = 1; place <= borders->places; place++) {
        const Lanes3 color = borders->colors[place];
        const Lanes contrast = lanes3_dot(lanes3_sub(color, borders->colors[(place - reach) & (borders->places - 1)]),
                                          lanes3_sub(color, borders->colors[(place + reach) & (borders->places - 1)]));
        const LaneMask is_better = lanes_positive(borders->gaps[place]) & lanes_below(best, contrast);
        best_place = ints_select(is_better, ints_splat(place & (borders->places - 1)), best_place);
        lanes_set(&best, is_better, contrast);
    }
    return (Leads){best_place * borders->step,
                   lanes_where(lanes_below(least, best) & lanes_over(borders->size, 2), best * borders->size * 0.3F)};
}

/* A float's leading bits are a logarithm. */
KERNEL_INLINE LaneInts ranks_of(Lanes gain) {
    const LaneInts rank = ints_clamp(((LaneInts)gain >> 20) - (127 + LEAST_GAIN_OCTAVE) * 8, 1, ints_splat(RANKS - 1));
    return ints_select(lanes_positive(gain), rank, ints_splat(0));
}

/* What weighing decides, for each lane's region. */
typedef struct Decisions {
    LaneInts wanted[SIDES];
    LaneInts direction, coherence, is_clear, lead, cost, wants_split;
    LaneInts rank, lead_rank;
} Decisions;

typedef struct Variances {
    Lanes whole, oriented;
} Variances;

KERNEL_INLINE Variances orient(const Borders *borders, Lanes inner_variance, const ChordTables *chords,
                               Decisions *decisions) {
    const Spread spread = spread_of(borders);
    const Lanes whole = spread.variance + inner_variance;
    const LaneMask varies = lanes_over(whole, FLAT_VARIANCE);
    if (!lanes_any(varies))
        return (Variances){whole, whole * EVEN_SHARE};
    Outlines outlines;
    project(borders, spread.axis, &outlines);
    const Orientation best = best_orientation(&outlines, chords);
    const Lanes off_axis = lanes_at_least(spread.variance - outlines.variance, 0) * OFF_AXIS_SHARE;
    const Lanes oriented = lanes_select(varies, best.variance + off_axis + inner_variance, whole * EVEN_SHARE);
    const Lanes share_left = (oriented + 0.3F) / (whole + 0.3F); /* a little noise is always there */
    decisions->direction = best.direction;
    decisions->coherence =
        ints_from_lanes(lanes_where(varies, 255 / (1 + lanes_square(share_left * (1 / EVEN_SHARE)))));
    decisions->is_clear = ints_either(lanes_over(whole, CLEAR_VARIANCE) & lanes_under(share_left, CLEAR_SHARE), 1, 0);
    return (Variances){whole, oriented};
}

/* `is_full` is for regions of 2x2 pixels that have their centre, and so cannot be split. */
KERNEL_INLINE Decisions decide(Borders *borders, Lanes inner_variance, LaneMask is_full, Weighing weighing,
                               const ChordTables *chords) {
    Decisions decisions = {0};
    const Variances variances = orient(borders, inner_variance, chords, &decisions);
    const Lanes area = borders->size * borders->size;
    const float doubt = weighing.threshold > 0 ? 0 : DOUBT;
    const Lanes spread = weighing.follows_edges ? (variances.whole + variances.oriented) * 0.5F : variances.whole;
    const LaneMask matters = lanes_over((spread + doubt) * area, square(weighing.threshold) * THRESHOLD_AREA);
    const GapGains gaps = weigh_gaps(borders, doubt);
    if (!weighing.follows_edges) {
        decisions.rank =
            ranks_of(lanes_where(matters & (~is_full | lanes_positive(gaps.best)), (spread + doubt) * area));
        decisions.wants_split = ints_splat(1);
        decisions.cost = ints_splat(SPLIT_COST);
        return decisions;
    }
    const Lanes error = ORIENTED_WEIGHT * lanes_at_least(variances.oriented - BLUR_ALLOWANCE * gaps.blur, 0) +
                        PLAIN_WEIGHT * variances.whole + doubt;
    const LaneInts split_cost = ints_either(lanes_over(borders->size, 2), SPLIT_COST, 1);
    const Lanes split_gain = lanes_where(~is_full, error * area * (float)SPLIT_COST / lanes_from_ints(split_cost));
    const Lanes gain = lanes_max(gaps.best, split_gain);
    decisions.wants_split = ints_either(lanes_below(gain * SPLIT_SHARE, split_gain), -1, 0);
    decisions.cost = choose_gaps(borders, gain * GAP_SHARE, decisions.wanted) + (decisions.wants_split & split_cost);
    decisions.rank = ranks_of(lanes_where(matters, gain));
    const Leads leads = find_leads(borders, variances.whole);
    decisions.lead = leads.place;
    decisions.lead_rank = ranks_of(lanes_where(matters, leads.gain));
    return decisions;
}

KERNEL_INLINE void store_decisions(RegionBatch *batch, size_t first, const Decisions *decisions) {
    const LaneInts *wanted = decisions->wanted;
    const LaneRows rows =
        lanes4_to_rows((Lanes4){{(Lanes)wanted[0], (Lanes)wanted[1], (Lanes)wanted[2]}, (Lanes)wanted[3]});
    memcpy(&batch->ranks[first], &decisions->rank, sizeof(LaneInts));
    memcpy(&batch->lead_ranks[first], &decisions->lead_rank, sizeof(LaneInts));
    for (size_t lane = 0; lane < min_size(LANE_COUNT, batch->count - first); lane++) {
        Region *region = batch->regions[first + lane];
        const Float4 row = lane_row(&rows, lane);
        memcpy(region->wanted, &row, sizeof row);
        region->direction = (uint8_t)decisions->direction[lane];
        region->coherence = (uint8_t)decisions->coherence[lane];
        region->trend ^= (uint8_t)((region->trend ^ region->direction) & -decisions->is_clear[lane]);
        region->lead = (uint8_t)decisions->lead[lane];
        region->cost = (uint8_t)decisions->cost[lane];
        region->wants_split = decisions->wants_split[lane];
    }
}

KERNEL_INLINE LaneInts ints_load(const int32_t *values) {
    LaneInts ints;
    memcpy(&ints, values, sizeof ints);
    return ints;
}

KERNEL_INLINE void weigh_batch(RegionBatch *batch, int fineness, Weighing weighing, const ChordTables *chords) {
    for (size_t first = 0; first < batch->count; first += LANE_COUNT) {
        LaneRecords records;
        records.is_uniform = false;
        memcpy(records.at, &batch->regions[first], sizeof records.at);
        const Lanes4 samples = records_float4(&records, offsetof(Region, samples));
        const LaneInts size = ints_load(&batch->sizes[first]);
        Borders borders;
        borders.fineness = fineness;
        borders.side_places = 1 << fineness;
        borders.places = SIDES << fineness;
        borders.size = lanes_from_ints(size);
        borders.step = size >> fineness;
        read_samples(&borders, batch->labs, ints_load(&batch->corners[first]),
                     (LaneInts[]){(LaneInts)samples.xyz.x, (LaneInts)samples.xyz.y, (LaneInts)samples.xyz.z,
                                  (LaneInts)samples.w});
        if (fineness > 0)
            ramp_between_samples(&borders);
        const Lanes inner_variance = lanes_load(&batch->inner_variances[first]);
        const Decisions decisions =
            decide(&borders, lanes_at_least(inner_variance, 0),
                   ints_equal(size, 2) & lanes_at_most(lanes_splat(0), inner_variance), weighing, chords);
        store_decisions(batch, first, &decisions);
    }
}

/* Most regions have few samples, and get loops of known lengths. */
void WITH_SET(weigh_regions, KERNEL_SET)(RegionBatch *batch, Weighing weighing, const ChordTables *chords) {
    for (size_t spare = batch->count; spare < REGION_BATCH && batch->count > 0; spare++) {
        batch->regions[spare] = batch->regions[0];
        batch->corners[spare] = batch->corners[0];
        batch->sizes[spare] = batch->sizes[0];
    }
    if (batch->fineness == 0)
        weigh_batch(batch, 0, weighing, chords);
    else if (batch->fineness == 1)
        weigh_batch(batch, 1, weighing, chords);
    else
        weigh_batch(batch, batch->fineness, weighing, chords);
}
