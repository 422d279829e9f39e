/* The frame rate of combined solids, and how near a path-traced caustic comes to the baked one. */
#include "support/check.h"
#include "support/scratch.h"

static const char DIE[] =
    "camera { position 3 4 5 look_at 0 1 0 fov 35 } material ivory { color 0.9 specular 0.4 coat 0.04 } material ink { color 0.02 }"
    "define one { sphere { center 0 1.12 0 radius 0.23 material ink } }"
    "define two { repeat 2 { rotate 0 1 0 180 } instance one { translate 0.5 0 0.5 } }"
    "define four { repeat 2 { rotate 0 1 0 90 } instance two { } }"
    "plane { } difference { translate 0 1 0 box { round 0.2 material ivory }"
    "group { instance one { } instance four { } } instance two { rotate 1 0 0 180 }"
    "group { rotate 1 0 0 90 instance one { } instance two { } } instance four { rotate 1 0 0 -90 }"
    "group { rotate 0 0 1 -90 instance four { } instance one { translate 0.5 0 0 } instance one { translate -0.5 0 0 } }"
    "instance one { rotate 0 0 1 90 } }";

static const char BALL[] =
    "camera { position 2 3 4 look_at 0.8 0 0.2 fov 22 } sky { color 0.03 } light sun { direction 1 -1.3 0.2 color 0.5 }"
    "material g { glass 1.5 } plane { } sphere { center -0.6 1.01 0 material g }";

enum { WIDTH = 160, HEIGHT = 100, NUMBERS = WIDTH * HEIGHT * 3 };

static void print_rate(const char *scene) {
    const char *held = shell("raytty bench --json --size 160x48 --fps 60 %s", scene).out;
    const char *full = shell("raytty bench --json --size 160x48 --sampler full --samples 1 --frames 30 %s", scene).out;
    printf("%s at 160x48: %s 60 fps (95%% within %.1f ms), dE %.2f; %.0f fps with a ray for every pixel\n", scene,
           strstr(held, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(held, "frame_ms_p95"),
           json_number(held, "delta_e"), json_number(full, "fps"));
}

static void render_ball(const char *options, float *numbers_out) {
    const Outcome outcome = shell("raytty render ball.scene --pixels %dx%d %s -o ball.pfm", WIDTH, HEIGHT, options);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const FileData file = read_all("ball.pfm");
    memcpy(numbers_out, file.bytes + file.size - NUMBERS * sizeof(float), NUMBERS * sizeof(float));
}

static void compare_caustics(void) {
    static float baked[NUMBERS];
    static float traced[NUMBERS];
    render_ball("--light baked", baked);
    for (int samples = 16; samples <= 1024; samples *= 4) {
        char options[64];
        snprintf(options, sizeof options, "--light path --samples %d", samples);
        render_ball(options, traced);
        double difference = 0;
        double shown = 0;
        double sums[2] = {0};
        for (size_t i = 0; i < NUMBERS; i++) {
            difference += fabs(fmin(traced[i], 1) - fmin(baked[i], 1));
            shown += fmin(baked[i], 1);
            sums[0] += traced[i];
            sums[1] += baked[i];
        }
        printf("a glass ball's caustic, %d paths a pixel: %.1f%% from the bake up to white; %.3f times its light\n",
               samples, 100 * difference / shown, sums[0] / sums[1]);
    }
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    write_text("die.scene", DIE);
    write_text("ball.scene", BALL);
    print_rate("die.scene");
    print_rate("dice");
    print_rate("logo");
    compare_caustics();
    return scratch_leave(NULL);
}
