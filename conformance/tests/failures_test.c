/* What a user gets to work on after a failure, and `classay report`. */
#include "shell.h"

SHELL_SUITE(failures);

#define ON_DEVICE "--plugin $BUILT/planted-device.so --variant "
#define BUILD_REPRO "cd out/* && cc -Wall -Wextra -Werror repro.c -o repro -lOpenCL && "

Test(failures, a_failure_shrinks_to_where_it_begins)
{
    expect_outcome(
        shell("classay check dot/ddot/n=100003,incx=2,offset=1 " PLANTED "vector-tail-lost"), 1,
        "smallest: dot/ddot/n=65@vector-tail-lost\n");
    expect_outcome(shell("classay check dot/sdot/n=2^20,incy=2 " PLANTED "first-term-twice"), 1,
                   "smallest: dot/sdot/n=1001@");
    expect_outcome(
        shell("classay check heat/open/w=300,h=200,steps=20 " PLANTED "step-lost-after-a-block"), 1,
        ",steps=9@");
}

Test(failures, a_built_in_subject_is_retried_without_optimisation)
{
    expect_outcome(
        shell("LD_DEBUG=libs classay check dot/sdot/n=1 --expect-silence --no-shrink 2>/dev/null"),
        1, "without optimisation: fail");
}

Test(failures, an_export_shows_the_failure_until_its_cause_is_gone)
{
    expect_outcome(
        shell("classay check dot/sdot/n=9 " ON_DEVICE "offsets-swapped --no-shrink --export out"),
        1, "exported: out/");
    expect_outcome(shell(BUILD_REPRO "./repro"), 1, "got nan");
    expect_outcome(
        shell("sed -i '/, 5, 8, /s/{256u}/{512u}/' out/*/repro.c;" BUILD_REPRO "./repro"), 0,
        "PASS");
    expect_outcome(shell("cd out/* && ./repro abacus"), 2, "No device matches");
}

Test(failures, an_export_looks_for_a_missing_solution)
{
    expect_outcome(shell("classay check equihash/48,5/vector=known:0 " ON_DEVICE
                         "solutions-ignored --export out"),
                   1, "exported");
    expect_outcome(shell(BUILD_REPRO "./repro"), 0, "the valid solution is there");
    expect_outcome(
        shell("sed -i 's/0x01010000/0x01020000/' out/*/kernels1.cl; cd out/* && ./repro"), 1,
        "is not there");
}

Test(failures, what_cannot_be_replayed_is_not_exported)
{
    expect_outcome(shell("classay check dot/sdot/n=9,queue=unordered " ON_DEVICE
                         "wait-list-ignored --no-shrink --export out"),
                   1, "not exported");
    expect_outcome(shell("classay check dot/sdot/n=65 --plugin $BUILT/planted-host.so --variant "
                         "crash --no-shrink --export out"),
                   1, "not exported");
    expect_output(shell("ls -A out"), "");
}

Test(failures, a_subject_that_does_not_open_is_not_exported)
{
    write_file("p.c", "static int open(void *q, char *variant) { return *variant ? 7 : 0; }\n"
                      "static int dot(void) { return 0; }\n"
                      "struct { int version, claims; void *name, *entries[9]; } classay_subject =\n"
                      "{1, 0, \"p\", {open, [3] = dot}};\n");
    const char *const check =
        "classay check --plugin ./p.so --no-shrink --export out --json r.json";
    expect_outcome(shell("cc -shared -fPIC p.c -o p.so && %s dot/sdot/n=1@x", check), 1,
                   "fails before it is given the case");
    expect_statuses("r.json", "fail ");
    expect_outcome(shell("%s dot/sdot/n=1{,@x}", check), 1, "fails before it is given the case");
}

Test(failures, a_full_disk_is_not_exported_as_the_failure)
{
    expect_outcome(shell("ulimit -f 8000; classay check dot/sdot/n=2^21 " ON_DEVICE
                         "offsets-swapped --no-shrink --export out"),
                   1, "is the disk full?");
    expect_output(shell("ls -A out"), "");
}

Test(failures, an_export_appears_only_when_it_is_whole)
{
    expect_output(shell("mkdir out; classay check dot/sdot/n=1 --plugin $BUILT/planted-host.so "
                        "--variant always-hang --time-scale 0.3 --export out >log & "
                        "timeout 60 sh -c 'until find out -name data.bin | grep -q .; do sleep "
                        "0.05; done' || echo never; ls out; kill $!; wait; ls -A out"),
                  "");
    expect_output(shell("for i in 1 2; do classay check dot/sdot/n=9 " ON_DEVICE
                        "offsets-swapped --no-shrink --export out >log; done; ls -A out"),
                  "dot_sdot_n=9_offsets-swapped\ndot_sdot_n=9_offsets-swapped.2\n");
}

Test(failures, a_heat_failure_has_a_picture)
{
    expect_outcome(
        shell("classay check heat/random/w=64,h=37 " PLANTED "one-nan --no-shrink --html r.html"),
        1, "FAILED");
    /* The PNG's header says three panels of 64 with two gaps of 2, by 37. */
    expect_output(
        shell(
            "grep -o 'base64,[^\"]*' r.html | cut -c8- | base64 -d | od -An -tu1 -j16 -N8 | xargs"),
        "0 0 0 196 0 0 0 37\n");
}

Test(failures, shards_merge_and_a_missing_one_is_noticed)
{
    shell("for i in 1 2 3; do classay check dot/sdot/n={61..66} --no-shrink --shard $i/3 --json "
          "$i.json " PLANTED "crash; done");
    expect_outcome(shell("classay report {1,2,3}.json --json all.json"), 1,
                   "FAILED: 5 pass, 1 crash");
    expect_statuses("all.json", "pass pass pass crash pass pass ");
    expect_outcome(shell("classay report {1,3}.json"), 2, "INCOMPLETE, after 4 of 6");
    expect_outcome(shell("classay report {1,1,3}.json"), 1, "repeats a case");
    expect_outcome(shell("classay report --json {1,2,3}.json"), 2, "1.json holds other results");
    expect_outcome(shell("classay report --html all.json {1,2,3}.json"), 2,
                   "all.json holds other results");
    expect_outcome(shell("classay report --json all.json {1,2,3}.json"), 1, "FAILED");
    expect_outcome(shell("sed 's/\"seed\": 1/\"seed\": 2/' 3.json > other.json; classay report "
                         "1.json other.json"),
                   1, "cannot be merged");
    expect_outcome(shell("classay report 1.json --junit -"), 2, "INCOMPLETE, after 2 of 6");
    expect_outcome(
        shell("sed 's|\"1/3\"|\"1/2\"|' 1.json > stale.json; classay report 1.json stale.json"), 1,
        "repeats a case");
}

Test(failures, two_runs_are_compared)
{
    shell("classay check dot/sdot/n={64,65,66} --no-shrink --json a.json " PLANTED "crash;"
          "sed s/\\\"crash\\\"/\\\"pass\\\"/ a.json > b.json");
    expect_outcome(shell("classay report a.json b.json"), 0, "n=65@crash\n        was: crash");
    expect_outcome(shell("classay report b.json a.json"), 1, "1 changed");
    expect_outcome(shell("classay report a.json a.json"), 0, "NO WORSE: 2 pass, 1 crash");
    expect_outcome(shell("sed s/n=65/n=67/ b.json > d.json; classay report a.json d.json"), 1,
                   "no longer run: dot/sdot/n=65");
    expect_outcome(shell("sed /status/s/crash/skip/ a.json > c.json; classay report b.json c.json"),
                   1, "was: pass");
}

Test(failures, stored_results_open_and_other_files_are_refused)
{
    expect_outcome(shell("classay report $FIXTURES/results_format_1.json --json - | cmp - "
                         "$FIXTURES/results_format_1.json; exit ${PIPESTATUS[1]}"),
                   0, "smallest");
    expect_outcome(shell("classay report <(echo '{\"format_version\": 2, \"cases\": []}')"), 1,
                   "a later classay");
    expect_outcome(
        shell("classay report <(echo '{\"format_version\": 1, \"cases\": [{\"id\": \"a\"}]}')"), 1,
        "case 0 lacks");
    expect_outcome(shell("classay report <(echo '[1,')"), 1, ":2:0:");
}
