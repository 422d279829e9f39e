#include "output/cells.h"
#include "support/check.h"
#include "support/frames.h"
#include "support/scratch.h"

static FrameView first_view(Document *document, const RendererType *renderer) {
    return (FrameView){renderer, .scene = {&document->world, document->scene.camera.start}};
}

TEST(depth_and_id_are_those_of_the_first_surface) {
    write_text("a.scene", "camera { position 0 0 5  look_at 0 0 0  fov 40 } light sun {}"
                          "sphere { center 0 0 -9  radius 3 } sphere { radius 0.5 }");
    Document *document = document_open("a.scene", NULL);
    const RendererType *const renderers[] = {&ADAPTIVE_TRACER, &PATH_TRACER};
    Frames frames;
    frames_open(&frames, 41, 41, NULL);
    assert_null(pipeline_resolve_geometry(&frames.pipeline, (PixelRect){0, 0, 1, 1}));
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        const FrameView view = first_view(document, renderers[i]);
        frames_draw(&frames, &view, 0.05);
        const Framebuffer *frame = pipeline_resolve_geometry(&frames.pipeline, (PixelRect){0, 20, 41, 1});
        CHECK(frame, "no depths");
        assert_near(frame->depth[20 * 41 + 20], 4.5, 1e-4);
        assert_int_equal(frame->id[20 * 41 + 20].object, 1);
        assert_int_equal(frame->id[20 * 41 + 29].object, 0);
        assert_int_equal(frame->id[20 * 41].object, NO_OBJECT);
        assert_null(pipeline_resolve_geometry(&frames.pipeline, (PixelRect){40, 0, 2, 1}));
    }
    frames_close(&frames);
    document_free(document);
}

TEST(a_small_byte_budget_caps_the_rays_and_a_still_picture_comes_to_need_nothing) {
    Document *document = document_open("court", NULL);
    Arena arena = {0};
    static CellOutput cells;
    cell_output_init(&cells, &(OutputSettings){{30, 10}, .style = {GLYPHS_BLOCKS, COLOR_TRUE}, 2}, NULL, &arena);
    Pipeline pipeline = pipeline_create(NULL, false);
    pipeline_connect(&pipeline, &cells.output);
    const FrameView view = first_view(document, &ADAPTIVE_TRACER);
    FrameRequest request = {.view = &view, .allowed_s = 1000, .encode.bytes = 100};
    Error error;
    for (int frame = 0; frame < 3; frame++) {
        pipeline_require(&pipeline, NEED_RESTART);
        assert_true(pipeline_frame(&pipeline, &request, &error));
        assert_in_range(pipeline.frame.sampled.rays, 1, 300 + 6 * 100); /* of the 9600 that there is time for */
        assert_in_range(pipeline.frame.bytes, 1, 100);
    }
    for (int frame = 0; pipeline.need != NEED_NOTHING || !pipeline_is_final(&pipeline); frame++) {
        request.encode = (EncodeRequest){2000, pipeline_is_final(&pipeline)};
        CHECK(frame < 100 && pipeline_frame(&pipeline, &request, &error), "it does not come to rest");
    }
    pipeline_free(&pipeline);
    arena_free(&arena);
    document_free(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_and_id_are_those_of_the_first_surface),
        cmocka_unit_test(a_small_byte_budget_caps_the_rays_and_a_still_picture_comes_to_need_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
