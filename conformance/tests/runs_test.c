/* How `check` and `bench` run, and what they report. */
#include "shell.h"

SHELL_SUITE(runs);

#define THREE_CASES "dot/sdot/n={64,65,66} "

Test(runs, a_crash_or_a_hang_costs_one_case)
{
    const char *const endings[][2] = {{"crash", "pass crash pass "},
                                      {"exit", "pass crash pass "},
                                      {"hang", "pass timeout pass "},
                                      {"flood", "pass timeout pass "}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        expect_outcome(shell("classay check " THREE_CASES PLANTED
                             "%s --time-scale 0.2 --json r.json",
                             endings[i][0]),
                       1, "FAILED");
        expect_statuses("r.json", endings[i][1]);
    }
}

Test(runs, a_subject_that_keeps_hanging_is_given_up_on)
{
    expect_outcome(shell("classay check dot/sdot/n={1..5} " PLANTED
                         "always-hang --time-scale 0.05 --json r.json"),
                   1, "given up");
    expect_statuses("r.json", "timeout timeout timeout skip skip ");
    expect_outcome(
        shell("echo 'timeout *n=?@*' > b; classay check dot/sdot/n={1,2,3,10} --baseline b " PLANTED
              "always-hang --time-scale 0.05"),
        1, "1 timeout, 3 xfail");
}

Test(runs, a_run_that_judged_nothing_is_not_a_success)
{
    expect_outcome(shell("classay check " THREE_CASES PLANTED "unsupported --junit j.xml"), 2,
                   "3 skipped: not today");
    expect_outcome(shell("cat j.xml"), 0, "errors=\"1\"");
    expect_outcome(shell("classay check 'dot/nothing*'"), 2, "no case matches");
    expect_outcome(shell("classay check 'equihash/192*'"), 2, "--level large");
    expect_outcome(shell("classay check dot/sdot/m=1"), 2, "no setting \"m\"");
    expect_outcome(shell("classay check dot/sdot/n=1 --shard 2/2"), 2, "NOTHING WAS JUDGED");
    expect_outcome(shell("classay check --plugin missing.so"), 2, "missing.so");
    expect_outcome(shell("classay check --variant dot.group=3"), 2, "power of two");
    expect_outcome(shell("classay check dot/sdot/n=1{,@bogus}"), 2, "\"bogus\" is not a setting");
    expect_outcome(shell("classay check dot/sdot/n=1@bogus --device ref"), 2, "no variants");
    expect_outcome(shell("classay check dot/sdot/n=1@textbook:serail"), 2, "no textbook form");
    expect_outcome(shell("classay check --seed 1 --seed=2"), 2, "only once");
    expect_outcome(shell("classay check --json --verbose"), 2, "needs a value");
    expect_outcome(shell("classay check --program ''"), 2, "no program");
    expect_outcome(shell("classay check --program './missing -v'"), 2, "no program \"./missing\"");
}

Test(runs, the_replay_line_gives_the_same_failure)
{
    expect_output(shell("classay check 'dot/*' --seed 77 --fail-fast " PLANTED
                        "vector-tail-lost > first;"
                        "eval \"$(sed -n 's/^ *replay: //p' first)\" > second;"
                        "grep -h expected first second | head -1 | grep -c -F -f - second"),
                  "1\n");
    expect_output(shell("for seed in 1 2 1; do classay check dot/sdot/n=65 --seed $seed " PLANTED
                        "vector-tail-lost | grep -m1 expected; done | sort -u | grep -c .; true"),
                  "2\n");
}

Test(runs, old_buffers_get_new_contents)
{
    expect_outcome(shell("classay check dot/sdot/n=40001 " PLANTED "result-replayed"), 0, "PASSED");
    expect_outcome(
        shell("classay check dot/sdot/n=40001,refills=2 --no-shrink " PLANTED "result-replayed"), 1,
        "\nfail ");
}

Test(runs, shards_share_out_every_case_once)
{
    expect_output(shell("cmp <(classay check --list | sort) <(for i in 1 2 3; do classay check "
                        "--list --shard $i/3; done | sort)"),
                  "");
    expect_outcome(shell("classay check --list --shard 0/3"), 2, "from 1 to 3");
}

Test(runs, a_baseline_excuses_known_failures_and_reports_unexpected_passes)
{
    const char *const check = "classay check " THREE_CASES PLANTED "crash --json r.json --baseline";
    expect_outcome(
        shell(
            "printf '\\xef\\xbb\\xbf# known\\r\\ncrash\\t*n=65*\\r\\n\\r\\nskip *n=66*' > b; %s b",
            check),
        0, "PASSED");
    expect_statuses("r.json", "pass xfail skip ");
    expect_outcome(shell("cp r.json old.json; %s old.json", check), 0, "PASSED");
    expect_statuses("r.json", "pass xfail pass ");
    expect_outcome(shell("printf 'fail dot/*\\nflaky *n=64*\\n' > b; %s b", check), 1, "FAILED");
    expect_statuses("r.json", "pass crash xpass ");
    expect_outcome(shell("printf '\\nbroken dot/*\\n' > b; %s b", check), 1, "b:2:");
    expect_outcome(shell("echo crash x | iconv -t UTF-16 > b; %s b", check), 1, "UTF-16");
    expect_outcome(shell("echo \"crash 'dot/*'\" > b; %s b", check), 1,
                   "no case matches the baseline's 'dot/*'");
    expect_outcome(shell("%s r.json", check), 2, "r.json is an input");
}

Test(runs, what_a_subject_prints_stays_text)
{
    expect_outcome(
        shell("classay check dot/sdot/n=65 " PLANTED "crash --html r.html --junit r.xml"), 1,
        "last words <b>&?[31m\xef\xbf\xbd");
    expect_output(shell("grep -c 'last words &lt;b&gt;&amp;?' r.html r.xml"),
                  "r.html:1\nr.xml:1\n");
}

Test(runs, an_interrupted_run_leaves_a_report_and_no_process)
{
    expect_outcome(
        shell("set -m; classay check " THREE_CASES PLANTED "hang --verbose --json r.json > out & "
              "until grep -q ^pass out; do sleep 0.05; done;"
              "worker=$(grep -ls \"^PPid:.$!$\" /proc/[0-9]*/status); kill -INT $! $!; wait $!;"
              "status=$?; test -n \"$worker\" -a ! -e \"$worker\" && cat out && exit $status"),
        130, "INCOMPLETE, after 1 of 3");
    expect_statuses("r.json", "pass ");
}

Test(runs, a_killed_run_takes_its_program_along)
{
    expect_output(shell("classay check heat/stock/side=9 --device ref --json r.json --program "
                        "'echo $$ > pid; exec sleep 99 #' > /dev/null &"
                        "until test -s pid; do sleep 0.05; done; kill -KILL $!;"
                        "timeout 20 sh -c \"while grep -qs '^State:.[RS]' /proc/$(cat pid)/status; "
                        "do sleep 0.05; done\" && ls -A"),
                  "pid\n");
}

Test(runs, a_variant_can_name_another_subject_than_the_plug_in)
{
    expect_outcome(shell("classay check dot/sdot/n=65@{crash,ref:} --no-shrink --json r.json "
                         "--device ref --plugin $BUILT/planted-host.so"),
                   1, "FAILED");
    expect_statuses("r.json", "crash pass ");
}

Test(runs, silence_can_be_demanded)
{
    expect_outcome(shell("classay check dot/sdot/n=1 " PLANTED "chatty"), 0, "PASSED");
    expect_outcome(shell("classay check dot/sdot/n=1 --expect-silence " PLANTED "chatty"), 1,
                   "hello");
    expect_outcome(shell("classay check dot/sdot/n=1 --expect-silence " PLANTED "chatty-at-first"),
                   1, "hello");
}

Test(runs, a_step_world_program_is_a_subject)
{
    const char *const check = "classay check 'heat/random/w=64,*' 'heat/wrapped/w=12,*' --program";
    expect_outcome(shell("%s 'classay heat step --device ref'", check), 0, "closed worlds");
    expect_outcome(
        shell("%s 'f() { classay heat step --device ref $1 $2; }; f' --fail-fast", check), 1,
        "wrote text");
    expect_outcome(shell("%s 'cat; true' --fail-fast", check), 1, "steps=1");
    expect_outcome(shell("%s 'echo oops >&2; false' --fail-fast", check), 1, "oops");
    expect_outcome(shell("%s 'kill -SEGV $$;' --fail-fast", check), 1, "signal 11");
}

Test(runs, a_variant_that_cannot_reach_the_subject_is_refused)
{
    const char *const check = "classay check --device ref --program 'step_world --device ref'";
    expect_outcome(shell("%s heat/random/w=9 --variant nonsense", check), 2, "has no variants");
    expect_outcome(shell("%s heat/random/w=9@nonsense", check), 2, "has no variants");
    expect_outcome(shell("%s heat/random/w=9@ref:", check), 0, "1 pass");
    write_file("p.c", "int classay_subject[32] = {1};\n");
    expect_outcome(shell("cc -shared p.c -o p.so && classay check --device ref --plugin ./p.so "
                         "dot/sdot/n=1@nonsense"),
                   2, "has no variants");
}

#define CHECK_PROGRAM \
    "classay check heat/random/w=300,h=300 --device ref --program 'step_world --device ref'"

Test(runs, a_lack_of_temporary_files_is_not_the_programs_failure)
{
    expect_outcome(shell("ulimit -f 100; " CHECK_PROGRAM), 2, "1 skipped: no temporary files");
    expect_outcome(shell("TMPDIR=$PWD/missing " CHECK_PROGRAM), 2, "1 skipped: no temporary files");
}

Test(runs, vectors_are_checked_before_they_are_trusted)
{
    const char *const check = "classay check '*vector=my*' --device ref --vectors .";
    expect_outcome(shell("%s", check), 1, "no .json file");
    shell("{ echo '{\"vectors\": ['; grep -m1 '\"n\": 48' $FIXTURES/../../../data/equihash.json | "
          "sed 's/,$/]}/'; } > mine");
    expect_outcome(shell("cp mine 'my set.json'; %s", check), 0, "PASSED: 1 pass");
    expect_outcome(shell("sed 's/\\[\"[0-9a-f]*\", /[/' mine > 'my set.json'; %s", check), 1,
                   "set is not complete");
    expect_outcome(shell("sed s/ZcashPoW/BgoldPoW/ mine > 'my set.json'; %s", check), 1,
                   "marked valid, but");
    expect_outcome(shell("sed s/true/false/ mine > 'my set.json'; %s", check), 1,
                   "marked invalid, but");
}
