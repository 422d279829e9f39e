#include "render/governor.h"

static const double MOST_LOAD = 0.86;
static const double LEAST_LOAD = 0.4;

/* Below this share of its points a picture is not worth having, and the frame rate gives way instead. */
static const double LEAST_SHARE = 0.01;

static const double FIRST_SHARE = 0.04;

/* Until it has been measured, a ray for every pixel is taken to cost this share of the tracing of a chosen one. */
static const double DENSE_GUESS = 0.55;

Governor governor_start(void) {
    return (Governor){.load = MOST_LOAD};
}

/* A ray for every pixel needs no choosing, and neighbouring rays share much work. So it may take less time than far
 * fewer rays do. */
static double affordable_rays(const Governor *governor, double points, double sampling_s) {
    if (governor->ray_cost_s == 0)
        return FIRST_SHARE * points;
    if (governor->dense_cost_s * points < sampling_s)
        return sampling_s / governor->dense_cost_s;
    return fmin(sampling_s / governor->ray_cost_s, points - 2);
}

Budget governor_budget(const Governor *governor, size_t points, double allowed_s, double now_s) {
    const double rays = affordable_rays(governor, (double)points, governor->load * allowed_s - governor->overhead_s);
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

/* Only one of the two costs is measured in a frame. The other follows it, except just after a change from one to the
 * other, when there is nothing recent to follow. */
static void observe_rays(Governor *governor, FrameCost spent) {
    const double cost_s = spent.sampling_s / (double)spent.rays;
    double *measured = spent.is_dense ? &governor->dense_cost_s : &governor->ray_cost_s;
    double *other = spent.is_dense ? &governor->ray_cost_s : &governor->dense_cost_s;
    if (*other == 0) {
        *other =
            spent.choosing_s > 0 ? DENSE_GUESS * (spent.sampling_s - spent.choosing_s) / (double)spent.rays : cost_s;
        *measured = cost_s;
    } else if (spent.is_dense == governor->was_dense) {
        const double before = *measured;
        *measured = smooth(before, cost_s);
        *other *= *measured / before;
    } else {
        *measured = fmin(cost_s, 2 * *measured);
    }
    governor->was_dense = spent.is_dense;
}

void governor_observe(Governor *governor, FrameCost spent, double allowed_s) {
    if (spent.rays > 0 && spent.sampling_s > 0)
        observe_rays(governor, spent);
    governor->overhead_s = smooth(governor->overhead_s, spent.total_s - spent.sampling_s);
    /* It settles where about one frame in thirty-five is late. */
    const double change = spent.total_s > allowed_s ? -0.05 : 0.0015;
    governor->load = fmin(fmax(governor->load + change, LEAST_LOAD), MOST_LOAD);
}
