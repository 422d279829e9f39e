/* Holds the frame rate by trading rays for time. The sampler turns its budget into the two controls, rays for each
 * region and the threshold. Call from the frame thread only. */
#pragma once

#include "sample/settings.h"

typedef struct Governor {
    /* The first three are smoothed. They rise fast and fall slowly, as a late frame costs more than a soft one. */
    double ray_cost_s;   /* where the sampler chooses the pixels */
    double dense_cost_s; /* of a ray, where every pixel gets one */
    double overhead_s;   /* all of a frame but its sampling */
    double load;         /* the share of the time allowed that it plans to use; less where frames are often held up */
    bool was_dense;
} Governor;

typedef struct FrameCost {
    size_t rays;
    double sampling_s, total_s;
    double choosing_s; /* a part of the sampling */
    bool is_dense;     /* every pixel had a ray */
} FrameCost;

Governor governor_start(void);

/* For a frame of `points` that starts at `now_s` and may take `allowed_s`. */
Budget governor_budget(const Governor *governor, size_t points, double allowed_s, double now_s);

void governor_observe(Governor *governor, FrameCost spent, double allowed_s);
