/* A made-up aerial survey: fields, a river, woods and a village, as a scanner would sample them. It spans 20 units. */
#include "base/random.h"
#include "import/capture/point_table.h"
#include "import/recipes.h"

enum { HOUSES = 26, TREES = 260, COLUMNS = 8 };

/* As LAS numbers them. */
typedef enum SurveyClass { CLASS_GROUND = 2, CLASS_TREE = 5, CLASS_BUILDING = 6, CLASS_WATER = 9 } SurveyClass;

typedef struct SurveyPoint {
    Vec3 position;
    Vec3 color; /* sRGB codes */
    SurveyClass class;
} SurveyPoint;

static const float HALF_SIZE = 10;
static const float WATER_LEVEL = 0.02F;

static float river_x(float z) {
    return 2.4F + 1.7F * sinf(0.38F * z + 0.6F) + 0.5F * sinf(0.9F * z);
}

static Vec3 on_ground(float x, float z) {
    const float hills = 0.55F + 0.3F * sinf(0.45F * x + 1) * cosf(0.37F * z) + 0.1F * sinf(1.1F * x + 0.8F * z) +
                        2.6F * expf(-(square(x + 6.5F) + square(z + 6.5F)) / 14) +
                        1.3F * expf(-(square(x - 8) + square(z + 7)) / 9);
    const float from_river = fabsf(x - river_x(z));
    return vec3(x, max_f(hills * smoothstep(0.3F, 2.6F, from_river), WATER_LEVEL), z);
}

static SurveyPoint ground_point(Vec2 at) {
    static const Vec3 CROPS[] = {{118, 152, 66}, {206, 180, 92}, {92, 134, 62},
                                 {150, 112, 76}, {146, 170, 78}, {222, 196, 70}};
    const Vec3 p = on_ground((2 * at.x - 1) * HALF_SIZE, (2 * at.y - 1) * HALF_SIZE);
    if (p.y <= WATER_LEVEL)
        return (SurveyPoint){p, {58, 118, 168}, CLASS_WATER};
    const float u = (0.9F * p.x + 0.4F * p.z) / 2.3F;
    const float v = (0.9F * p.z - 0.4F * p.x) / 1.7F;
    const Vec3 crop = CROPS[hash_pair((uint32_t)floor_to_int(u), (uint32_t)floor_to_int(v)) % COUNT_OF(CROPS)];
    const float wild = max_f(smoothstep(1.3F, 1.7F, p.y), smoothstep(0.16F, 0.08F, p.y));
    const bool is_road = fabsf(p.z - 2.5F - 0.8F * sinf(0.3F * p.x)) < 0.13F;
    return (SurveyPoint){p, is_road ? vec3(196, 190, 178) : vec3_lerp(crop, vec3(96, 128, 70), wild), CLASS_GROUND};
}

/* The houses stand on both sides of the road. The first is the church's tower. */
static SurveyPoint house_point(uint32_t house, Random *random) {
    Random own = {house + 1, 0};
    const float x = -7.6F + 0.63F * floorf((float)house / 2);
    const float side = (house % 2 ? 1.0F : -1.0F) * random_between(&own, 0.5F, 1.3F);
    const bool is_tower = house == HOUSES / 2;
    const Vec3 base = on_ground(x, 2.5F + 0.8F * sinf(0.3F * x) + side);
    const Vec3 size = {random_between(&own, 0.2F, 0.27F), is_tower ? 1.15F : random_between(&own, 0.25F, 0.42F),
                       is_tower ? 0.22F : 0.3F};
    const float u = random_between(random, -1, 1);
    const float v = random_between(random, -1, 1);
    const uint32_t face = random_bits(random) % 7;
    const Vec3 offset = face < 2   ? vec3(face ? 1 : -1, 0, u)
                        : face < 4 ? vec3(u, 0, face % 2 ? 1 : -1)
                                   : vec3(1.1F * u, 0, 1.1F * v);
    const float roof = size.y + (is_tower ? 0.7F * (1 - vec3_max_abs(offset)) : 0.22F * (1 - fabsf(offset.x)));
    const Vec3 p =
        vec3_add(base, vec3(offset.x * size.x, face < 4 ? lerp(-0.1F, roof, (v + 1) / 2) : roof, offset.z * size.z));
    const Vec3 tiles = vec3_lerp(vec3(200, 84, 52), vec3(150, 70, 58), random_between(&own, 0, 1));
    return (SurveyPoint){p, face < 4 ? vec3(236, 226, 204) : is_tower ? vec3(84, 150, 136) : tiles, CLASS_BUILDING};
}

/* Firs grow on the hills, and round trees along the river. */
static SurveyPoint tree_point(uint32_t tree, Random *random) {
    Random own = {tree + 1000, 0};
    const bool is_fir = tree % 4 != 0;
    const Vec2 spot = {random_between(&own, -1, 1), random_between(&own, -1, 1)};
    const float bank = copysignf(0.9F, spot.x) + 0.4F * spot.x;
    const Vec3 base = !is_fir        ? on_ground(river_x(9.5F * spot.y) + bank, 9.5F * spot.y)
                      : tree % 4 < 3 ? on_ground(-6 + 3.6F * spot.x, -6.4F + 3.2F * spot.y)
                                     : on_ground(7.6F + 2 * spot.x, -6.4F + 3.2F * spot.y);
    const float radius = random_between(&own, 0.2F, 0.33F);
    const Vec3 round = sample_uniform_sphere((Vec2){random_between(random, 0, 0.85F), random_between(random, 0, 1)});
    const float down = sqrtf(random_between(random, 0, 1));
    const Vec3 offset = is_fir
                            ? vec3_along(vec3(0, 3.4F - 3 * down, 0), vec3_normalize(vec3(round.x, 0, round.z)), down)
                            : vec3_add(round, vec3(0, 1.2F, 0));
    const Vec3 color = vec3_lerp(is_fir ? vec3(40, 92, 58) : vec3(84, 140, 54),
                                 is_fir ? vec3(66, 116, 62) : vec3(190, 160, 52), square(random_between(&own, 0, 1)));
    return (SurveyPoint){vec3_along(base, offset, radius), color, CLASS_TREE};
}

static SurveyPoint point_at(uint32_t index, Random *random) {
    const uint32_t turn = index % 16;
    return turn < 12   ? ground_point(r2_sequence(index / 16 * 12 + turn, 0))
           : turn < 13 ? house_point(random_bits(random) % HOUSES, random)
                       : tree_point(random_bits(random) % TREES, random);
}

bool village_make(Model *model, const Recipe *recipe) {
    static const char *const NAMES[COLUMNS] = {"x", "y", "z", "red", "green", "blue", "class", "intensity"};
    Column columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = column_of_doubles(span_of(NAMES[i]), i, COLUMNS);
    PointTable table = {0};
    Random random = {0};
    double rows[RECORD_BATCH][COLUMNS];
    bool ok = point_table_start(&table, model, columns, COLUMNS, recipe->count);
    for (uint32_t i = 0; ok && i < recipe->count; i++) {
        const SurveyPoint point = point_at(i, &random);
        const Vec3 color = vec3_scale(point.color, random_between(&random, 0.96F, 1.04F));
        const float numbers[COLUMNS] = {point.position.x, point.position.y, point.position.z,   color.x,
                                        color.y,          color.z,          (float)point.class, color.x + color.y};
        for (size_t k = 0; k < COLUMNS; k++)
            rows[i % RECORD_BATCH][k] = (double)numbers[k];
        if ((i + 1) % RECORD_BATCH == 0 || i + 1 == recipe->count)
            ok = point_table_add(&table, (const char *)rows, 0, i % RECORD_BATCH + 1);
    }
    ok = ok && point_table_close(&table);
    point_table_free(&table);
    return ok;
}
