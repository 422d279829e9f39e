#include "render/renderer.h"

static const Rgb BACKDROP = {0.004F, 0.004F, 0.005F, 0};
static const Rgb BLANK = {0.012F, 0.015F, 0.025F, 0};

typedef struct ContactSheet {
    Renderer renderer;
    SheetView view;
    float linear[256]; /* of each sRGB code */
} ContactSheet;

static void create(Renderer *renderer, Arena *arena) {
    renderer->frame.color = image_create(arena, renderer->format.width, renderer->format.height);
    for (int code = 0; code < 256; code++)
        ((ContactSheet *)renderer)->linear[code] = linear_from_srgb((float)code / 255);
}

static SampleReport begin(Renderer *renderer, const FrameView *view, Budget budget) {
    (void)renderer, (void)view, (void)budget;
    return (SampleReport){0};
}

static size_t refine(Renderer *renderer, Budget budget) {
    (void)renderer, (void)budget;
    return 0;
}

static double progress(const Renderer *renderer) {
    (void)renderer;
    return 1;
}

/* The mean over a box, which is at least a texel wide so that an enlargement is smooth. */
static Rgb box_mean(const ContactSheet *sheet, const ThumbnailPixels *pixels, Vec2 center, Vec2 size) {
    const Vec2 low = {center.x - size.x / 2, center.y - size.y / 2};
    Rgb sum = rgb_grey(0);
    for (int y = floor_to_int(low.y); (float)y < low.y + size.y; y++)
        for (int x = floor_to_int(low.x); (float)x < low.x + size.x; x++) {
            const Srgb8 texel = pixels->rows[clamp_i(y, 0, THUMBNAIL_HEIGHT - 1)][clamp_i(x, 0, THUMBNAIL_WIDTH - 1)];
            const float weight = (min_f((float)x + 1, low.x + size.x) - max_f((float)x, low.x)) *
                                 (min_f((float)y + 1, low.y + size.y) - max_f((float)y, low.y));
            sum += rgb(sheet->linear[texel.r], sheet->linear[texel.g], sheet->linear[texel.b]) * weight;
        }
    return sum / (size.x * size.y);
}

/* The thumbnail keeps its shape and fills the tile. */
static void draw_tile_task(void *context, size_t index) {
    const ContactSheet *sheet = context;
    const SheetTile *tile = &sheet->view.tiles[index];
    const Image *image = &sheet->renderer.frame.color;
    const int left = max_i(0, floor_to_int(tile->min.x * (float)image->width + 0.5F));
    const int top = max_i(0, floor_to_int(tile->min.y * (float)image->height + 0.5F));
    const int width = min_i(image->width, floor_to_int(tile->max.x * (float)image->width + 0.5F)) - left;
    const int height = min_i(image->height, floor_to_int(tile->max.y * (float)image->height + 0.5F)) - top;
    const float aspect = sheet->renderer.format.pixel_aspect;
    const float step =
        min_f(THUMBNAIL_HEIGHT / (float)max_i(height, 1), THUMBNAIL_WIDTH / ((float)max_i(width, 1) * aspect));
    const Vec2 size = {max_f(step * aspect, 1), max_f(step, 1)};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const Vec2 center = {(THUMBNAIL_WIDTH + (float)(2 * x + 1 - width) * step * aspect) / 2,
                                 (THUMBNAIL_HEIGHT + (float)(2 * y + 1 - height) * step) / 2};
            image_row(image, top + y)[left + x] = tile->pixels ? box_mean(sheet, tile->pixels, center, size) : BLANK;
        }
}

static void resolve(Renderer *renderer, const FrameView *view) {
    ContactSheet *sheet = (ContactSheet *)renderer;
    const Image *image = &renderer->frame.color;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image_row(image, y)[x] = BACKDROP;
    sheet->view = view->sheet;
    pool_run(renderer->pool, view->sheet.count, draw_tile_task, sheet);
}

const RendererType CONTACT_SHEET = {.size = sizeof(ContactSheet),
                                    .create = create,
                                    .begin = begin,
                                    .refine = refine,
                                    .progress = progress,
                                    .resolve = resolve};
