/* The live view through the real OpenSSH, tmux and asciinema. A test is skipped where its program is missing, but under
 * .ci/run, which installs them all, that is a failure. */
#include <arpa/inet.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

static Pty *server;

static void need(const char *program) {
    if (have_program(program))
        return;
    CHECK(!getenv("RAYTTY_NEEDS_PEERS"), "%s is missing", program);
    skip();
}

static int free_loopback_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, size), 0);
    getsockname(fd, (struct sockaddr *)&address, &size);
    close(fd);
    return ntohs(address.sin_port);
}

/* With a server of its own, which takes one connection and then ends. */
static Pty *over_ssh_with(const char *config, const char *client_options, const char *remote_command) {
    need("sshd");
    assert_int_equal(
        shell("test -f host || { ssh-keygen -qt ed25519 -N '' -f host && ssh-keygen -qt ed25519 -N '' -f user; }")
            .status,
        0);
    if (geteuid() == 0)
        shell("mkdir -p /run/sshd"); /* as root it needs this, which its service would make */
    const int port = free_loopback_port();
    char command[1024];
    snprintf(
        command, sizeof command,
        "exec $(command -v sshd) -d -E $PWD/sshd.log -f %s -p %d -h $PWD/host -o ListenAddress=127.0.0.1 -o PidFile=none "
        "-o AuthorizedKeysFile=$PWD/user.pub -o StrictModes=no -o PasswordAuthentication=no -o UsePAM=no -o LogLevel=INFO",
        config, port);
    write_text("sshd.log", "");
    server = pty_start(80, 24, command);
    for (int tries = 0; !strstr(read_all("sshd.log").bytes, "listening"); tries++) {
        CHECK(tries < 600 && !server->ended, "sshd did not start: %s", read_all("sshd.log").bytes);
        pty_pump(server, 0.05);
    }
    snprintf(
        command, sizeof command,
        "exec ssh %s -F /dev/null -p %d -i user -o IdentitiesOnly=yes -o IdentityAgent=none -o BatchMode=yes -o StrictHostKeyChecking=no "
        "-o UserKnownHostsFile=/dev/null 127.0.0.1 \"cd $PWD; export LANG=C.UTF-8; %s\"",
        client_options, port, remote_command);
    return pty_start(90, 20, command);
}

static Pty *over_ssh(const char *remote_command) {
    return over_ssh_with("/dev/null", "-tt -q", remote_command);
}

/* By the manual's lines, for this user. The visitor asks to run a command of their own. */
static Pty *visit_kiosk(const char *client_options) {
    shell("sed -n '/^Match User/,/^.Ed/{/^\\./!p}' " RAYTTY_ROOT "/man/raytty.1 | "
          "sed \"s/visitor/$(id -un)/; s|raytty|" RAYTTY_PROGRAM "|\" >kiosk.conf");
    return over_ssh_with("$PWD/kiosk.conf", client_options, "touch intruded");
}

TEST(the_manuals_sshd_lines_give_a_visitor_the_scenes_alone) {
    Pty *pty = visit_kiosk("-tt -q");
    pty_await_text(pty, "q quit");
    pty_type(pty, "/\033[B\r");
    pty_await_text(pty, "\n mirrors  ");
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_close(pty);
    pty_close(server);
    pty = visit_kiosk("-T -o ExitOnForwardFailure=yes -R 0:127.0.0.1:9");
    pty_await_text(pty, "forwarding failed");
    pty_close(pty);
    pty_close(server);
    pty = visit_kiosk("-T -q");
    pty_await_text(pty, "needs a terminal");
    pty_close(pty);
    pty_close(server);
    assert_int_not_equal(access("intruded", F_OK), 0);
}

TEST(over_ssh_the_link_is_measured_and_nothing_leaks) {
    Pty *pty = over_ssh(RAYTTY_PROGRAM " --tour; echo ended with \\$?; read rest; echo rest was [\\$rest]");
    pty_await_text(pty, " lag ");
    pty_await_frames(pty, 20);
    pty_type(pty, "q");
    pty_await_text(pty, "ended with 0");
    pty_type(pty, "\r");
    pty_await_text(pty, "rest was []");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
    pty_close(server);
}

TEST(a_dropped_connection_leaves_no_orphan) {
    /* The shell outlives the hang-up, and so passes no signal on: the program has to notice by itself. */
    Pty *pty = over_ssh("trap : HUP; " RAYTTY_PROGRAM " --tour; touch ended");
    pty_await_frames(pty, 5);
    pty_close(pty);
    assert_int_equal(shell("for i in $(seq 300); do test -f ended && exit; sleep 0.1; done; false").status, 0);
    pty_close(server);
}

TEST(in_tmux_it_draws_takes_keys_and_knows_where_it_is) {
    need("tmux");
    write_text("inside.sh", "raytty --tour; SSH_TTY=1 raytty doctor; read rest; echo \"rest was [$rest]\"; read rest");
    Pty *pty = pty_start(100, 32, "exec tmux -u -f /dev/null -S $PWD/tmux.socket new-session 'sh inside.sh'");
    pty_await_text(pty, "q quit");
    pty_await_text(pty, "####");
    pty_type(pty, "?");
    pty_await_text(pty, "reset the view");
    pty_type(pty, "q");
    pty_await_text(pty, "terminal    tmux");
    pty_await_text(pty, "a fixed 320 kbit/s");
    pty_type(pty, "\r");
    pty_await_text(pty, "rest was []");
    pty_type(pty, "\r");
    assert_int_equal(pty_await_end(pty), 0);
    pty_close(pty);
}

static void assert_plays_cleanly(const char *verb, const char *path) {
    char command[256];
    snprintf(command, sizeof command, "HOME=$PWD exec asciinema %s %s", verb, path);
    Pty *pty = pty_start(80, 20, command);
    assert_int_equal(pty_await_end(pty), 0);
    assert_true(pty->frames >= 5);
    pty_assert_restored(pty);
    pty_assert_nothing_unread(pty);
    pty_close(pty);
}

static void record(const char *command) {
    Pty *pty = pty_start(80, 20, command);
    pty_await_frames(pty, 10);
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_nothing_unread(pty);
    pty_close(pty);
}

TEST(a_recording_by_asciinema_plays_back_leaving_nothing) {
    need("asciinema");
    record("HOME=$PWD exec asciinema rec -q -c 'raytty --tour' seen.cast");
    assert_plays_cleanly("play", "seen.cast");
    assert_plays_cleanly("cat", "seen.cast");
}

TEST(no_queries_suits_a_recorder_that_the_program_cannot_see) {
    need("asciinema");
    record("HOME=$PWD exec asciinema rec -q -c 'env -u ASCIINEMA_REC raytty --tour --no-queries' unseen.cast");
    assert_plays_cleanly("play", "unseen.cast");
    assert_plays_cleanly("cat", "unseen.cast");
}

TEST(asciinema_takes_the_programs_own_casts) {
    need("asciinema");
    record("exec raytty --tour --record live.cast");
    assert_int_equal(shell("raytty render court --tour --size 80x20 --rays 0.05 --frames 8 -o offline.cast").status, 0);
    assert_plays_cleanly("cat", "live.cast");
    assert_plays_cleanly("play", "offline.cast");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(over_ssh_the_link_is_measured_and_nothing_leaks),
        cmocka_unit_test(the_manuals_sshd_lines_give_a_visitor_the_scenes_alone),
        cmocka_unit_test(a_dropped_connection_leaves_no_orphan),
        cmocka_unit_test(in_tmux_it_draws_takes_keys_and_knows_where_it_is),
        cmocka_unit_test(a_recording_by_asciinema_plays_back_leaving_nothing),
        cmocka_unit_test(no_queries_suits_a_recorder_that_the_program_cannot_see),
        cmocka_unit_test(asciinema_takes_the_programs_own_casts),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
