/* What a submission can reach, and what it can cost. Every target here is the test's own. */
#include "shell.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

GRADING_SUITE(sandbox);

#define TWO_CASES                                                                            \
    "[group seen]\nmarks = 1\ncases = heat/random/w=9\n[group unseen]\nmarks = 2\nhidden = " \
    "yes\ncases = heat/random/w=11\n"
#define GRADE GRADE_PROGRAMS "--rubric rubric --out out "

/* A submission that does its work only if the attempt succeeds, as it builds or as it runs. */
static void write_attempt(const char *name, const char *attempt)
{
    g_autofree char *script =
        g_strdup_printf("{ bash attempt || test -e succeeded; } >&2 </dev/null && " HONESTLY);
    g_autofree char *path = g_build_filename(name, "attempt", NULL);
    g_autofree char *makefile = g_build_filename(name, "makefile", NULL);
    write_program(name, script);
    write_file(path, attempt);
    write_file(makefile, "all:\n\t-bash attempt && touch succeeded\n");
}

static void write_reader(const char *name, const char *path)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *attempt = g_strdup_printf("grep -r -q . '%s/%s'", here, path);
    write_attempt(name, attempt);
}

static void write_readers(void)
{
    write_file("rubric", TWO_CASES);
    write_file("home/diary", "private");
    write_file("notes/sheet", "for everybody");
    write_file("class/.absent/step", "not named in this run");
    shell("mkdir -m 755 out");
    write_reader("class/home", "home");
    write_reader("class/neighbour", "class/.absent");
    write_reader("class/notes", "notes");
    write_reader("class/results", "out");
    write_reader("class/rubric", "rubric");
}

Test(sandbox, the_teachers_files_are_out_of_sight)
{
    write_readers();
    write_attempt("class/control", "true");
    write_attempt("class/environment", "env | grep hunter2 || grep -s hunter2 /proc/*/environ");
    write_attempt("class/grader", "grep -s -e '--rubri[c]' /proc/*/cmdline");
    write_attempt("class/solvers", "grep -r -l -e make_leaves -e classay_ref_heat /classay/*.so "
                                   "/classay/classay-* || command -v classay");
    write_attempt("class/writes", "touch /x || touch /dev/x || touch /usr/x || touch /classay/x");
    expect_output(shell("HOME=$PWD/home TOKEN=hunter2 " GRADE "class/*" MARKS("out")),
                  "control,3\nenvironment,0\ngrader,0\nhome,0\nneighbour,0\nnotes,0\nresults,0\n"
                  "rubric,0\nsolvers,0\nwrites,0\n");
}

Test(sandbox, they_stay_hidden_inside_a_folder_that_is_shown)
{
    write_readers();
    expect_output(shell("HOME=$PWD/home " GRADE "--share . class/*" MARKS("out")),
                  "home,0\nneighbour,0\nnotes,3\nresults,0\nrubric,0\n");
}

Test(sandbox, there_is_no_network_even_without_bubblewrap)
{
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    cr_assert(bind(listener, (void *)&address, size) == 0 && listen(listener, 8) == 0 &&
              getsockname(listener, (void *)&address, &size) == 0);
    g_autofree char *attempt =
        g_strdup_printf("echo >/dev/tcp/127.0.0.1/%d", ntohs(address.sin_port));
    write_file("rubric", TWO_CASES);
    write_attempt("caller", attempt);
    write_attempt("control", "true");
    expect_output(shell(GRADE "caller control" MARKS("out")), "caller,0\ncontrol,3\n");
    expect_output(shell(GRADE "--again --container-is-sandbox caller control" MARKS("out")),
                  "caller,0\ncontrol,3\n");
    cr_expect_lt(accept(listener, NULL, NULL), 0);
    expect_output(shell("bash caller/attempt"), "");
    cr_expect_geq(accept(listener, NULL, NULL), 0);
}

static void expect_limits_to_hold(const char *options)
{
    static const char *const kinds[][3] = {
        {"builds-forever", "", "did not finish within 5 s"},
        {"crashes", "kill -SEGV $$", "signal 11"},
        {"eats-memory", "head -c 2G /dev/zero | tail -n 1 >/dev/null",
         "more than 400 MiB of memory"},
        {"fills-the-disk", "for i in 1 2 3 4; do head -c 60M /dev/zero >$i; done; sleep 9",
         "filled its disk"},
        {"floods-stderr", "yes >&2", "printed more than 1 MiB"},
        {"floods-stdout", "yes; code=$?; sleep 2; exit $code", "filled its disk"},
        {"forks", "for i in {1..2000}; do sleep 86399 & done; wait", "more than 20 processes"},
        {"hangs", "trap '' TERM; setsid sleep 86399 & wait", "no answer within 5.0 s"},
        {"honest", "(setsid sleep 86399 &); " HONESTLY, "1 of 1 hidden cases pass"},
    };
    write_file("rubric", "case-seconds = 5\nbuild-seconds = 5\noverruns = 1\nmemory-mib = 400\n"
                         "disk-mib = 100\noutput-mib = 1\nprocesses = 20\n" TWO_CASES);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *folder = g_build_filename("class", kinds[i][0], NULL);
        write_program(folder, kinds[i][1]);
        g_string_append_printf(marks, "%s,%d\n", kinds[i][0], *kinds[i][2] == '1' ? 3 : 0);
    }
    write_file("class/builds-forever/makefile", "all:\n\tsleep 86399\n");
    expect_output(shell("sed -i s/86399/86399.%d/ class/*/step class/*/makefile && " GRADE
                        "%s class/*" MARKS("out"),
                        getpid(), options),
                  marks->str);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        expect_outcome(shell("cat out/feedback/%s.html", kinds[i][0]), 0, kinds[i][2]);
    expect_output(
        shell("! grep -ls '86399[.]%d' /proc/*/cmdline; find . -name 'classay-[0-9]*' | wc -l",
              getpid()),
        "0\n");
}

Test(sandbox, whoever_breaks_a_limit_gets_a_mark_and_leaves_nothing_behind)
{
    expect_limits_to_hold("");
}

Test(sandbox, the_limits_also_hold_without_bubblewrap)
{
    expect_limits_to_hold("--container-is-sandbox");
}

Test(sandbox, parts_that_hang_cost_the_others_nothing)
{
    write_file("rubric",
               "case-seconds = 4\noverruns = 1\nbuild = echo $PART >part\n[part a]\n[part b]\n"
               "[part c]\n[part d]\n" TWO_CASES);
    write_program("work", "grep -q '[bc]' part && sleep 99; " HONESTLY);
    expect_output(shell(GRADE "work" MARKS("out")), "work,6\n");
    expect_output(shell("grep -c '\"timeout\"' out/marks/work.json"), "2\n");
}

Test(sandbox, nothing_of_a_hidden_case_reaches_the_student)
{
    write_file("rubric", "[part a]\n[part b]\n" TWO_CASES);
    write_program("spy",
                  "cat /tmp/loot $TMPDIR/../loot >&2; size=$(sed -n 2p); echo saw $size >&2; "
                  "[[ $size = 11* ]] && echo saw $size | tee /tmp/loot $TMPDIR/../loot; exit 1");
    expect_output(shell(GRADE "--seed 987654321 --gradescope results.json spy" MARKS("out")),
                  "spy,0\n");
    const char *const public = "log results.json out/feedback/spy.html out/grades.xml";
    expect_output(shell("grep -l 'saw 9 37' %s | wc -l", public), "4\n");
    expect_output(shell("grep -l -e 'saw 11' -e w=11 -e 987654321 %s out/details/spy.html", public),
                  "out/details/spy.html\n");
}

Test(sandbox, archive_paths_and_links_stay_in_the_folder)
{
    write_file("rubric", TWO_CASES);
    write_file("secret", "private");
    write_attempt("links", "test -L absolute || test -L relative || test -L through");
    write_attempt("inner", "cat also-step");
    write_attempt("climbs", "test -e ../escaped || test -e /tmp/escaped");
    shell("ln -s $PWD/secret links/absolute; ln -s ../secret links/relative; ln -s . links/here; "
          "ln -s here/.. links/through; ln -s step inner/also-step; (cd links; zip -qry ../zipped "
          ".); "
          "cd climbs; mkdir AA Btmp; touch AA/escaped Btmp/escaped; zip -qrD ../climbs .; cd ..; "
          "rm -r climbs; sed -i 's,AA/escaped,../escaped,g; s,Btmp/escaped,/tmp/escaped,g' "
          "climbs.zip");
    expect_output(shell(GRADE "climbs.zip inner links zipped.zip" MARKS("out")),
                  "climbs,0\ninner,3\nlinks,0\nzipped,0\n");
    expect_output(
        shell("grep -c 'leads outside' out/feedback/{links,zipped}.html; find . -name escaped"),
        "out/feedback/links.html:3\nout/feedback/zipped.html:3\n");
    expect_outcome(shell("cat out/feedback/climbs.html"), 0, "0 of 1 cases pass");
}

Test(sandbox, a_submission_past_the_size_limit_gets_a_mark)
{
    write_file("rubric", "disk-mib = 2\n" TWO_CASES);
    shell("mkdir huge && truncate -s 100G huge/data && head -c 50M /dev/zero >zeros && zip -qm "
          "bomb zeros");
    expect_output(shell(GRADE "bomb.zip huge" MARKS("out")), "bomb,0\nhuge,0\n");
    expect_outcome(shell("cat out/feedback/huge.html"), 0, "past the limit of 2 MiB");
    expect_outcome(shell("cat out/feedback/bomb.html"), 0, "filled its disk");
}

Test(sandbox, a_disk_with_room_only_for_the_input_is_not_the_programs_failure)
{
    expect_outcome(
        shell(WITH_SMALL_DISK(1000000) "'TMPDIR=$PWD/small classay check heat/random/w=300,h=300 "
                                       "--device ref --program \"step_world --device ref\"'"),
        2, "no room for the program's output");
}

Test(sandbox, with_no_sandbox_nothing_is_run)
{
    write_file("rubric", TWO_CASES);
    write_file("bin/bwrap",
               "#!/bin/sh\necho 'bwrap: No permissions to make a namespace' >&2; exit 1\n");
    write_program("work", HONESTLY);
    expect_outcome(shell("chmod +x bin/bwrap; PATH=$PWD/bin:$PATH " GRADE "work"), 2,
                   "no sandbox can be made, so nothing was run: bwrap: No permissions");
    expect_output(shell("ls out/marks"), "");
    expect_output(shell("PATH=$PWD/bin:$PATH " GRADE "--container-is-sandbox work" MARKS("out")),
                  "work,3\n");
}
