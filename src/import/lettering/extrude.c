/* Level lines through every corner and crossing cut the outline into bands, in which its inside is a row of trapezoids
 * (Zalik and Clapworthy, "A universal trapezoidation algorithm for planar polygons", 1999). Corners lie on a grid, and
 * the bands on both sides of a line take all the corners on it, so the surface has no cracks. */
#include "import/lettering/extrude.h"

#include <stdlib.h>

#include "base/sort.h"

static const float GRID = 0x1p-14F;

/* Where an edge passes through a band. */
typedef struct BandEdge {
    float x[2]; /* at the band's bottom and top */
    uint32_t edge;
    int winding;
} BandEdge;

/* Its edges are the left and right sides of its trapezoids, in turn. */
typedef struct Band {
    float y[2];
    size_t first, count;
} Band;

typedef ARRAY_OF(float) FloatList;

typedef struct Extrusion {
    ARRAY_OF(OutlineEdge) edges; /* on the grid, without the level ones */
    FloatList levels;
    ARRAY_OF(BandEdge) sides;
    ARRAY_OF(Band) bands;
    FloatList stops[2]; /* the x of each corner on a band's bottom line and top line */
    FacetList *facets;
    bool failed;
} Extrusion;

static float snap(float value) {
    return roundf(value / GRID) * GRID + 0;
}

static void sort_unique(FloatList *list) {
    if (list->count == 0)
        return;
    sort_floats(list->items, list->count);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] != list->items[kept - 1])
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static float x_at(OutlineEdge edge, float y) {
    return lerp(edge.from.x, edge.to.x, (y - edge.from.y) / (edge.to.y - edge.from.y));
}

static void add_crossing(Extrusion *extrusion, OutlineEdge a, OutlineEdge b) {
    const float low = max_f(min_f(a.from.y, a.to.y), min_f(b.from.y, b.to.y));
    const float high = min_f(max_f(a.from.y, a.to.y), max_f(b.from.y, b.to.y));
    if (low >= high)
        return;
    const float below = x_at(a, low) - x_at(b, low);
    const float above = x_at(a, high) - x_at(b, high);
    if (below * above < 0)
        extrusion->failed |= !ARRAY_PUSH(extrusion->levels, snap(lerp(low, high, below / (below - above))));
}

static void find_levels(Extrusion *extrusion, const Outline *outline) {
    for (size_t i = 0; i < outline->edges.count && !extrusion->failed; i++) {
        const OutlineEdge given = outline->edges.items[i];
        const OutlineEdge edge = {{snap(given.from.x), snap(given.from.y)}, {snap(given.to.x), snap(given.to.y)}};
        if (edge.from.y == edge.to.y)
            continue;
        for (size_t k = 0; k < extrusion->edges.count; k++)
            add_crossing(extrusion, edge, extrusion->edges.items[k]);
        extrusion->failed |= !ARRAY_PUSH(extrusion->edges, edge) || !ARRAY_PUSH(extrusion->levels, edge.from.y) ||
                             !ARRAY_PUSH(extrusion->levels, edge.to.y);
    }
    sort_unique(&extrusion->levels);
}

/* Where two edges coincide, the one that enters comes first, so that shapes which touch are joined. */
static int by_middle(const void *first, const void *second) {
    const BandEdge *a = first;
    const BandEdge *b = second;
    const float difference = (a->x[0] + a->x[1]) - (b->x[0] + b->x[1]);
    return difference != 0            ? (difference > 0) - (difference < 0)
           : a->winding != b->winding ? b->winding - a->winding
                                      : (a->edge > b->edge) - (a->edge < b->edge);
}

/* Keeps the edges at which the inside starts or ends. Returns how many. */
static size_t keep_boundary(BandEdge *edges, size_t count) {
    qsort(edges, count, sizeof *edges, by_middle);
    size_t kept = 0;
    int winding = 0;
    for (size_t i = 0; i < count; i++) {
        BandEdge edge = edges[i];
        const bool was_inside = winding > 0;
        winding += edge.winding;
        for (int end = 0; end < 2 && kept > 0; end++) /* a crossing is only within a grid step of its level */
            edge.x[end] = max_f(edge.x[end], edges[kept - 1].x[end]);
        if (was_inside != (winding > 0))
            edges[kept++] = edge;
    }
    return kept;
}

/* A band that goes on along the same edges as the one below it is joined to that. */
static void add_band(Extrusion *extrusion, float bottom, float top) {
    Band band = {{bottom, top}, extrusion->sides.count, 0};
    for (uint32_t i = 0; i < extrusion->edges.count; i++) {
        const OutlineEdge edge = extrusion->edges.items[i];
        if (min_f(edge.from.y, edge.to.y) <= bottom && max_f(edge.from.y, edge.to.y) >= top)
            extrusion->failed |= !ARRAY_PUSH(
                extrusion->sides,
                (BandEdge){{snap(x_at(edge, bottom)), snap(x_at(edge, top))}, i, edge.to.y < edge.from.y ? 1 : -1});
    }
    BandEdge *sides = extrusion->sides.items;
    if (extrusion->failed || !sides)
        return;
    band.count = keep_boundary(sides + band.first, extrusion->sides.count - band.first);
    Band none = {.count = SIZE_MAX};
    Band *below = extrusion->bands.count > 0 ? &extrusion->bands.items[extrusion->bands.count - 1] : &none;
    bool goes_on = below->count == band.count;
    for (size_t i = 0; goes_on && i < band.count; i++)
        goes_on = sides[below->first + i].edge == sides[band.first + i].edge;
    for (size_t i = 0; goes_on && i < band.count; i++)
        sides[below->first + i].x[1] = sides[band.first + i].x[1];
    extrusion->sides.count = band.first + (goes_on ? 0 : band.count);
    if (goes_on)
        below->y[1] = top;
    else
        extrusion->failed |= !ARRAY_PUSH(extrusion->bands, band);
}

static void add_facet(Extrusion *extrusion, Vec3 a, Vec3 b, Vec3 c) {
    extrusion->failed |= !ARRAY_PUSH(*extrusion->facets, (Facet){{a, b, c}});
}

/* With the inside on its left. */
static void add_wall(Extrusion *extrusion, Vec2 from, Vec2 to) {
    add_facet(extrusion, vec3(from.x, from.y, 1), vec3(from.x, from.y, -1), vec3(to.x, to.y, -1));
    add_facet(extrusion, vec3(from.x, from.y, 1), vec3(to.x, to.y, -1), vec3(to.x, to.y, 1));
}

static void add_faces(Extrusion *extrusion, Vec2 a, Vec2 b, Vec2 c) {
    add_facet(extrusion, vec3(a.x, a.y, 1), vec3(b.x, b.y, 1), vec3(c.x, c.y, 1));
    add_facet(extrusion, vec3(a.x, a.y, -1), vec3(c.x, c.y, -1), vec3(b.x, b.y, -1));
}

static void add_trapezoid(Extrusion *extrusion, const Band *band, const BandEdge *left, const BandEdge *right) {
    add_wall(extrusion, (Vec2){left->x[1], band->y[1]}, (Vec2){left->x[0], band->y[0]});
    add_wall(extrusion, (Vec2){right->x[0], band->y[0]}, (Vec2){right->x[1], band->y[1]});
    Vec2 reached[2] = {{left->x[0], band->y[0]}, {left->x[1], band->y[1]}};
    for (int end = 0; end < 2; end++)
        for (size_t i = 0; i < extrusion->stops[end].count; i++) {
            const Vec2 stop = {extrusion->stops[end].items[i], band->y[end]};
            if (stop.x <= left->x[end] || stop.x > right->x[end])
                continue;
            add_faces(extrusion, reached[0], stop, reached[1]);
            reached[end] = stop;
        }
}

static bool covers(const Extrusion *extrusion, const Band *band, int end, float x) {
    size_t passed = 0;
    while (passed < band->count && extrusion->sides.items[band->first + passed].x[end] <= x)
        passed++;
    return passed % 2;
}

/* Finds the corners on the line between two bands, and walls off the stretches that only one of them covers. */
static void join_bands(Extrusion *extrusion, const Band *below, const Band *above, float y) {
    FloatList *stops = &extrusion->stops[1];
    stops->count = 0;
    for (size_t i = 0; i < below->count + above->count; i++)
        extrusion->failed |=
            !ARRAY_PUSH(*stops, i < below->count ? extrusion->sides.items[below->first + i].x[1]
                                                 : extrusion->sides.items[above->first + i - below->count].x[0]);
    sort_unique(stops);
    for (size_t i = 1; i < stops->count; i++) {
        const Vec2 left = {stops->items[i - 1], y};
        const Vec2 right = {stops->items[i], y};
        const bool is_floor = covers(extrusion, above, 0, left.x);
        if (is_floor != covers(extrusion, below, 1, left.x))
            add_wall(extrusion, is_floor ? left : right, is_floor ? right : left);
    }
}

bool extrude(const Outline *outline, FacetList *facets) {
    static const Band NO_BAND = {0};
    Extrusion extrusion = {.facets = facets, .failed = outline->failed};
    find_levels(&extrusion, outline);
    for (size_t i = 1; i < extrusion.levels.count; i++)
        add_band(&extrusion, extrusion.levels.items[i - 1], extrusion.levels.items[i]);
    for (size_t i = 0; i <= extrusion.bands.count && !extrusion.failed; i++) {
        const Band *below = i > 0 ? &extrusion.bands.items[i - 1] : &NO_BAND;
        const Band *above = i < extrusion.bands.count ? &extrusion.bands.items[i] : &NO_BAND;
        const FloatList spare = extrusion.stops[0];
        extrusion.stops[0] = extrusion.stops[1];
        extrusion.stops[1] = spare;
        join_bands(&extrusion, below, above, i > 0 ? below->y[1] : above->y[0]);
        for (size_t k = below->first; k < below->first + below->count; k += 2)
            add_trapezoid(&extrusion, below, &extrusion.sides.items[k], &extrusion.sides.items[k + 1]);
    }
    free(extrusion.edges.items);
    free(extrusion.levels.items);
    free(extrusion.sides.items);
    free(extrusion.bands.items);
    free(extrusion.stops[0].items);
    free(extrusion.stops[1].items);
    return !extrusion.failed;
}
