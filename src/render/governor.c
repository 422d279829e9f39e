#include "render/governor.h"

static const double MOST_LOAD = 0.86;
static const double LEAST_LOAD = 0.4;

/* Below this share of its points a picture is not worth having, and the frame rate gives way instead. */
static const double LEAST_SHARE = 0.01;

Governor governor_start(void) {
    return (Governor){.load = MOST_LOAD};
}

Budget governor_budget(const Governor *governor, size_t points, double allowed_s, double now_s) {
    const double first_guess = 0.04 * (double)points;
    const double sampling_s = governor->load * allowed_s - governor->overhead_s;
    /* A ray for every pixel needs no choosing, and so may take less time than fewer rays do. */
    const bool affords_all = governor->tracing_cost_s * (double)points < sampling_s;
    const double rays = governor->ray_cost_s == 0 ? first_guess
                        : affords_all             ? fmax(sampling_s / governor->tracing_cost_s, (double)points)
                                                  : sampling_s / governor->ray_cost_s;
    /* The deadline is for a view that suddenly costs more: it falls halfway between the plan and being late. */
    const double deadline_s = fmax((1 + governor->load) / 2 * allowed_s - governor->overhead_s, allowed_s / 4);
    return (Budget){(size_t)fmin(fmax(rays, LEAST_SHARE * (double)points), 2 * (double)points) + 1, now_s + deadline_s};
}

/* One stall, however long, counts as no more than a doubling. */
static double smooth(double estimate, double measured) {
    if (estimate == 0)
        return measured;
    return estimate + (fmin(measured, 2 * estimate) - estimate) * (measured > estimate ? 0.4 : 0.15);
}

void governor_observe(Governor *governor, FrameCost spent, double allowed_s) {
    if (spent.rays > 0) {
        governor->ray_cost_s = smooth(governor->ray_cost_s, spent.sampling_s / (double)spent.rays);
        governor->tracing_cost_s =
            smooth(governor->tracing_cost_s, (spent.sampling_s - spent.choosing_s) / (double)spent.rays);
    }
    governor->overhead_s = smooth(governor->overhead_s, spent.total_s - spent.sampling_s);
    /* It settles where about one frame in thirty-five is late. */
    const double change = spent.total_s > allowed_s ? -0.05 : 0.0015;
    governor->load = fmin(fmax(governor->load + change, LEAST_LOAD), MOST_LOAD);
}
