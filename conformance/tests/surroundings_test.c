/* The program on small devices, without a home folder, and with nowhere to write. */
#include "shell.h"

SHELL_SUITE(surroundings);

#define ON_SMALL_DEVICE "export LD_PRELOAD=$BUILT/small-device.so; "
#define ONE_OF_EACH                                                                         \
    "dot/sdot/n=70001 reduce/i64-sum/n=70001,runs=9,keys=i64 heat/random/w=40,h=9,steps=2 " \
    "equihash/96,5/nonces=1"

Test(surroundings, a_small_device_gives_the_right_answer)
{
    expect_outcome(shell(ON_SMALL_DEVICE "classay devices"), 0, "16 KiB local; no fp64");
    expect_outcome(shell(ON_SMALL_DEVICE "classay check " ONE_OF_EACH), 0, "PASSED: 4 pass\n");
    expect_outcome(shell(ON_SMALL_DEVICE "classay check --variant shape=gpu " ONE_OF_EACH), 0,
                   "PASSED: 4 pass\n");
}

Test(surroundings, kernels_with_a_limit_of_their_own_run_in_smaller_groups)
{
    expect_outcome(shell(ON_SMALL_DEVICE
                         "SMALL_KERNEL_GROUP=32 classay check --variant shape=gpu " ONE_OF_EACH),
                   0, "PASSED: 4 pass\n");
    expect_outcome(shell(ON_SMALL_DEVICE "SMALL_KERNEL_GROUP=32 classay check "
                                         "dot/sdot/n=9@textbook:halving-tree --verbose"),
                   2, "in groups of at most 32, not 64");
}

Test(surroundings, a_small_device_refuses_clearly)
{
    expect_outcome(shell(ON_SMALL_DEVICE "classay dot $FIXTURES/f8.npy{,}"), 2, "has no fp64");
    expect_outcome(shell(ON_SMALL_DEVICE "make_world 6000 0.1 1 | step_world 0.1 1 1 --device 0"),
                   2, "a buffer of 137 MiB is needed, and the device allows 128 MiB");
    expect_outcome(shell(ON_SMALL_DEVICE "classay equihash solve --params 144,5 --input 00 "
                                         "--nonce $(printf %%064d 0)"),
                   2, "Equihash 144,5 needs");
}

Test(surroundings, the_home_folder_changes_no_result)
{
    static const char *const homes[] = {"HOME=$PWD/missing", "HOME=/proc", "HOME=/dev/null",
                                        "-u HOME", "XDG_CACHE_HOME=/proc/cache"};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        expect_output(shell("unset XDG_CACHE_HOME POCL_CACHE_DIR; env %s classay dot "
                            "$FIXTURES/f4.npy{,}",
                            homes[i]),
                      "30.5625\n");
        expect_outcome(
            shell("unset XDG_CACHE_HOME POCL_CACHE_DIR; env %s classay check dot/sdot/n=9",
                  homes[i]),
            0, "PASSED: 1 pass");
    }
    expect_output(shell("test ! -e missing && stat -c %%a classay-cache-$EUID"), "700\n");
}

Test(surroundings, a_cache_that_others_could_write_is_not_used)
{
    shell("mkdir -m 777 classay-cache-$EUID; unset XDG_CACHE_HOME; HOME=/proc classay dot "
          "$FIXTURES/f4.npy{,}");
    expect_output(shell("ls -A classay-cache-$EUID"), "");
}

static const char *const printing_commands[] = {
    "classay --version",
    "classay --help",
    "classay dot --help",
    "classay devices",
    "classay check --list",
    "classay check dot/sdot/n=9",
    "classay check dot/sdot/n=9 --json -",
    "classay bench dot/sdot/n=9 --device ref --no-peers",
    "classay grade --task dot --print-rubric",
    "classay report $FIXTURES/results_format_1.json --html -",
    "classay dot $FIXTURES/f4.npy{,}",
    "classay reduce $FIXTURES/{keys,f8}.npy --out-keys k --out-values -",
    "make_world",
    "step_world <world",
    "render_world <world",
    "classay equihash solve --params 48,5 --input 00 --nonce $(printf %064d 0) --count 9",
};

Test(surroundings, output_that_is_lost_is_an_error)
{
    expect_output(shell("make_world >world"), "");
    for (size_t i = 0; i < G_N_ELEMENTS(printing_commands); i++) {
        const char *command = printing_commands[i];
        expect_outcome(shell("%s >/dev/full", command), 1, "cannot write");

        /* The reader has gone before the command starts. */
        const char *const broken_pipe = "exec 3> >(:); wait $!; ";
        cr_expect_eq(shell("%s%s >&3", broken_pipe, command).status, 128 + SIGPIPE, "%s", command);
        expect_outcome(shell("%strap '' PIPE; %s >&3", broken_pipe, command), 1, "cannot write");
    }
}

Test(surroundings, a_file_that_does_not_fit_leaves_the_old_one)
{
    static const char *const commands[] = {
        "classay check --device ref 'dot/sdot/*' --json out",
        "classay check --device ref 'dot/sdot/*' --junit out",
        "classay report $FIXTURES/results_format_1.json --html out",
        "make_world 500 | render_world out",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        expect_outcome(shell("echo old >out; ulimit -f 1; %s", commands[i]), 1, "File too large");
        expect_output(shell("ls -A; cat out"), "out\nold\n");
    }
}

Test(surroundings, a_report_shows_algorithms_that_it_does_not_know)
{
    expect_outcome(
        shell(
            "classay check --device ref dot/sdot/n=9 --json - 2>log | sed s,dot/,dot3d/, >r.json; "
            "classay report r.json --html r.html"),
        0, "dot3d     1 pass\nPASSED");
    expect_output(shell("grep -c -e '<h2>' -e dot3d/sdot r.html"), "2\n");
}

Test(surroundings, a_peer_that_was_not_built_is_named)
{
    expect_outcome(shell("classay check --plugin abacus dot/sdot/n=9"), 2,
                   "abacus.so; a shipped plug-in is built only");
}

Test(surroundings, no_file_is_lost_to_a_report)
{
    expect_outcome(shell("classay check dot/sdot/n=9 --json r.json && cp r.json kept"), 0,
                   "PASSED");
    expect_outcome(shell("classay check dot/sdot/n=9@typo --json r.json"), 2, "not a setting");
    expect_output(shell("cmp r.json kept"), "");

    static const char *const names[] = {"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        expect_output(shell("echo old >log; classay report kept --junit %s 2>>log >/dev/null; "
                            "head -c 9 log",
                            names[i]),
                      "old\n<?xml");

    expect_output(shell("mkdir v && cp " TESTS_SOURCE "/../../data/equihash.json v/a.json"), "");
    expect_outcome(shell("classay check dot/sdot/n=9 --vectors v --json v/a.json"), 2,
                   "is an input");
}
