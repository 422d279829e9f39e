/* The pacer and the link's control, on a simulated link and clock. */
#include "base/random.h"
#include "support/check.h"
#include "ui/pacer.h"

enum { CELLS = 160 * 48, MOST_BYTES = 100000, IN_FLIGHT = 1024 };

typedef struct Path {
    double bits_per_s, round_trip_s, jitter_s;
    unsigned lose_every; /* acknowledgement */
} Path;

typedef struct Simulation {
    Link link;
    Pacer pacer;
    Random random;
    double now_s, wire_free_s;
    double due_s[IN_FLIGHT];
    Receipt receipts[IN_FLIGHT];
    size_t sent, answered;
} Simulation;

typedef struct Result {
    double fps, used, late_share; /* of the link's rate; of frames that queued beyond the limit */
    size_t bytes;
} Result;

static Simulation sim;

static double transmit(Path path, Receipt receipt, size_t bytes) {
    link_sent(&sim.link, receipt, bytes, bytes > 100 && bytes < MOST_BYTES, sim.now_s);
    sim.wire_free_s = fmax(sim.wire_free_s, sim.now_s) + (double)bytes * 8 / path.bits_per_s;
    sim.due_s[sim.sent % IN_FLIGHT] =
        sim.wire_free_s + path.round_trip_s + path.jitter_s * square(random_between(&sim.random, 0, 1));
    sim.receipts[sim.sent++ % IN_FLIGHT] = receipt;
    return sim.wire_free_s - sim.now_s;
}

static void start(Path path) {
    sim = (Simulation){.pacer = {.fps = 30, .cap = HUGE_VAL, .cells = CELLS}};
    link_init(&sim.link, 0);
    transmit(path, RECEIPT_MARK, 12);
}

static Result run(Path path, double seconds, double queue_limit_s) {
    Result result = {0};
    for (const double end_s = sim.now_s + seconds; sim.now_s < end_s; sim.now_s += 1e-3) {
        for (; sim.answered < sim.sent && sim.due_s[sim.answered % IN_FLIGHT] <= sim.now_s; sim.answered++)
            if (!path.lose_every || sim.answered % path.lose_every ||
                sim.receipts[sim.answered % IN_FLIGHT] == RECEIPT_MARK)
                link_answered(&sim.link, sim.receipts[sim.answered % IN_FLIGHT], sim.now_s);
        if (sim.now_s >= link_next_mark_s(&sim.link))
            transmit(path, RECEIPT_MARK, 3);
        if (pacer_step(&sim.pacer, &sim.link, true, sim.now_s) == PACER_RENDER)
            pacer_begin_frame(&sim.pacer, &sim.link, false, sim.now_s);
        if (pacer_step(&sim.pacer, &sim.link, true, sim.now_s) != PACER_SEND)
            continue;
        const size_t bytes = min_size(pacer_send_frame(&sim.pacer, &sim.link, sim.now_s), MOST_BYTES);
        result.late_share += transmit(path, RECEIPT_ACK, bytes) > queue_limit_s;
        result.fps++;
        result.bytes += bytes;
    }
    return (Result){result.fps / seconds, (double)result.bytes * 8 / seconds / path.bits_per_s,
                    result.late_share / fmax(result.fps, 1), result.bytes};
}

static void assert_good(Result result, double fps, double used) {
    CHECK(result.fps >= fps && result.used >= used && result.used <= 1.01 && result.late_share <= 0.05,
          "%.1f fps, %.2f used, %.2f late", result.fps, result.used, result.late_share);
}

TEST(steady_links_are_filled_with_a_short_queue) {
    static const struct {
        Path path;
        double fps, used, queue_s;
    } CASES[] = {{{1e6, 0.08, 0, 0}, 29, 0.8, 0.07},   {{256e3, 0.2, 0, 0}, 10, 0.75, 0.2},
                 {{10e6, 0.02, 0, 0}, 29, 0.8, 0.07},  {{2e6, 0.55, 0, 0}, 29, 0.75, 0.1},
                 {{56e3, 0.15, 0, 0}, 3.5, 0.7, 0.6},  {{1e9, 1e-4, 0, 0}, 29.5, 0.023, 0.01},
                 {{3e6, 0.05, 0.03, 0}, 28, 0.6, 0.1}, {{3e6, 0.05, 0.08, 0}, 22, 0.3, 0.15}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        start(CASES[i].path);
        run(CASES[i].path, 5, 0);
        assert_good(run(CASES[i].path, 60, CASES[i].queue_s), CASES[i].fps, CASES[i].used);
    }
}

TEST(the_rate_falls_with_the_link_and_climbs_back) {
    const Path fast = {8e6, 0.06, 0, 0};
    const Path slow = {800e3, 0.06, 0, 0};
    start(fast);
    run(fast, 3, 0);
    run(slow, 3, 0);
    assert_good(run(slow, 5, 0.1), 28, 0.7);
    run(fast, 1.5, 0);
    assert_good(run(fast, 5, 0.1), 29, 0.8);
}

TEST(a_longer_route_is_not_taken_for_a_queue) {
    const Path longer = {2e6, 0.25, 0, 0};
    start((Path){2e6, 0.03, 0, 0});
    run((Path){2e6, 0.03, 0, 0}, 3, 0);
    run(longer, 8, 0);
    assert_good(run(longer, 10, 0.1), 28, 0.7);
}

TEST(a_terminal_that_is_slow_to_start_does_not_hide_a_queue) {
    const Path path = {1e6, 0.04, 0, 0};
    for (int tenths = 2; tenths < 6; tenths++) {
        const double stall_s = tenths / 10.0;
        start(path);
        sim.due_s[0] = stall_s;
        run(path, stall_s + 0.2, 0);
        assert_good(run(path, 3, 0.1), 18, 0.6);
    }
}

TEST(a_frozen_link_gets_no_more_than_its_window_and_recovers) {
    const Path path = {2e6, 0.05, 0, 0};
    start(path);
    run(path, 3, 0);
    sim.wire_free_s = sim.now_s + 60;
    assert_in_range(run(path, 60, 0).bytes, 0, 50000);
    run(path, 3, 0);
    assert_good(run(path, 5, 0.1), 28, 0.7);
}

TEST(lost_acknowledgements_do_not_stop_the_picture) {
    const Path path = {2e6, 0.05, 0, 100};
    start(path);
    run(path, 30, 0);
    assert_good(run(path, 30, 0.1), 20, 0.4);
}

TEST(a_mute_terminal_is_given_up_on_until_it_speaks) {
    Link link;
    link_init(&link, 0);
    link_sent(&link, RECEIPT_MARK, 3, false, 0);
    assert_true(link_wants_ack(&link, 0.1) && isfinite(link_rate(&link, 0.1)));
    assert_true(!link_wants_ack(&link, 2) && isinf(link_rate(&link, 2)) && isinf(link_next_mark_s(&link)));
    link_answered(&link, RECEIPT_ACK, 2.5); /* to no query of ours */
    assert_int_equal(link_state(&link, 3), LINK_MUTE);
    link_answered(&link, RECEIPT_MARK, 3);
    assert_int_equal(link_state(&link, 3), LINK_MEASURED);
}

/* Frames are held up at random, as on a busy machine, and must not crowd together afterward. */
TEST(a_cap_holds_over_any_second) {
    enum { FRAMES = 400 };
    Random random = {3, 0};
    for (int step = 0; step < 40; step++) {
        Pacer pacer = {.fps = step % 2 ? 30 : 24, .cap = 1200 * pow(1.2, step), .cells = CELLS, .has_sent = true};
        Link mute;
        link_init(&mute, -HUGE_VAL);
        double times_s[FRAMES] = {0};
        double in_window = 0;
        for (int frame = 0, oldest = 0; frame < FRAMES; frame++) {
            const bool is_held_up = step >= 20 && random_bits(&random) % 20 == 0;
            times_s[frame] = pacer_wake_s(&pacer, 0) + (is_held_up ? random_between(&random, 0, 0.06F) : 0);
            assert_int_equal(pacer_step(&pacer, &mute, true, times_s[frame]), PACER_RENDER);
            pacer_begin_frame(&pacer, &mute, true, times_s[frame]);
            in_window += (double)pacer_send_frame(&pacer, &mute, times_s[frame]);
            for (; times_s[oldest] < times_s[frame] - 1; oldest++)
                in_window -= (double)pacer.frame_bytes;
            assert_true(in_window <= 1.05 * pacer.cap);
        }
        assert_true((double)pacer.frame_bytes / pacer.period_s >= (pacer.cap > 30e3 ? 0.95 : 0.8) * pacer.cap);
    }
}

TEST(a_frame_is_sent_however_long_it_took_to_render) {
    Link mute;
    link_init(&mute, -HUGE_VAL);
    for (int can_write_at_once = 0; can_write_at_once < 2; can_write_at_once++) {
        Pacer pacer = {.fps = 30, .cap = HUGE_VAL, .cells = CELLS};
        pacer_begin_frame(&pacer, &mute, false, 0);
        if (!can_write_at_once) {
            assert_int_equal(pacer_step(&pacer, &mute, false, 5), PACER_WAIT);
            assert_int_equal(pacer_step(&pacer, &mute, true, 6), PACER_RENDER);
            pacer_begin_frame(&pacer, &mute, false, 6);
        }
        assert_int_equal(pacer_step(&pacer, &mute, true, 11), PACER_SEND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_links_are_filled_with_a_short_queue),
        cmocka_unit_test(the_rate_falls_with_the_link_and_climbs_back),
        cmocka_unit_test(a_longer_route_is_not_taken_for_a_queue),
        cmocka_unit_test(a_terminal_that_is_slow_to_start_does_not_hide_a_queue),
        cmocka_unit_test(a_frozen_link_gets_no_more_than_its_window_and_recovers),
        cmocka_unit_test(lost_acknowledgements_do_not_stop_the_picture),
        cmocka_unit_test(a_mute_terminal_is_given_up_on_until_it_speaks),
        cmocka_unit_test(a_cap_holds_over_any_second),
        cmocka_unit_test(a_frame_is_sent_however_long_it_took_to_render),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
