/* Marks for OpenCL work made from the starter kits: honest, faulty, broken and cheating. */
#include "shell.h"

GRADING_SUITE(students);

#define KIT "classay grade --task %s --starter "
#define SMALL_HEAT \
    "kernels = required\ncase-seconds = 60\n[group a]\nmarks = 1\ncases = heat/random/w=20,h=9\n"

Test(students, each_kind_gets_its_mark_and_is_told_why)
{
    expect_outcome(
        shell("$STUDENTS/make_class . each && classay grade --task heat --rubric starter "
              "--time-scale 5 --out out class/* && $STUDENTS/check_class expected out"),
        0, "marks are right");
    expect_output(shell("grep -c 'do not depend on them' out/grades.csv"), "1\n");
    expect_output(shell("grep -e -honest, -e -sequential, out/grades.csv | cut -d, -f4 | sort -n"),
                  "0\n108\n"); /* one launch for each step of the rubric's cases */
    expect_outcome(shell("cat out/feedback/*one-step-short.html"), 0, "data:image/png");
    expect_outcome(shell("cat out/feedback/*one-step-short.html"), 0,
                   "smallest: heat/random/w=3,h=3");
}

Test(students, the_default_rubric_asks_only_for_correct_output)
{
    expect_output(shell("$STUDENTS/make_class . 0 sequential && classay grade --task heat "
                        "--time-scale 5 --out out class/*" MARKS("out")),
                  "sequential,100\n");
}

static void expect_kit(const char *task, const char *solution, const char *fault, const char *cause)
{
    shell(KIT "solved && cd solved && { %s; } >kernel.cl && cp -R . ../faulty && "
              "sed -i '%s' ../faulty/kernel.cl",
          task, solution, fault);
    expect_output(
        shell(
            "classay grade --task %s --rubric starter --time-scale 5 --out out solved" MARKS("out"),
            task),
        "solved,100\n");
    /* As the handout says, with nothing hidden in the kit. */
    expect_outcome(
        shell("cd faulty && ! grep -r unseen . && eval \"$(grep '^classay grade' README.md) "
              "--time-scale 5\""),
        0, cause);
}

Test(students, the_dot_kit_can_be_solved)
{
    expect_kit("dot", "cat $STUDENTS/dot.cl", "s/i < n;/i < n - n % 64;/",
               "tail elements lost: the result is the sum of only the first 64 of 65");
}

Test(students, the_reduce_kit_can_be_solved)
{
    expect_kit("reduce", "cat $STUDENTS/reduce.cl", "s/j < n /j < n - 1 /", "tail elements lost");
    expect_output(
        shell("for end in 'i == 0 ||' 'j < n &&'; do cp -R solved ${end::1}; sed -i \"s/$end//\" "
              "${end::1}/kernel.cl; done; classay grade --task reduce --time-scale 5 --out ends i "
              "j" MARKS("ends")),
        "i,85\nj,85\n"); /* the edge cases, and one of the eight unseen */
}

Test(students, the_equihash_kit_can_be_solved)
{
    expect_kit(
        "equihash",
        "sed 's/level, global const uint .links/level, global const uint *heads, global const "
        "uint *links/' $STUDENTS/../../subjects/textbook/textbook_equihash.cl",
        "s/link = links.link - 1./link = 0/", "solutions missing");
}

Test(students, a_race_that_changes_no_result_loses_only_the_race_marks)
{
    if (shell("command -v oclgrind").status != 0)
        cr_skip_test("oclgrind is not installed");
    write_file("rubric", "case-seconds = 60\n[group output]\nmarks = 3\ncases = dot/sdot/n=100\n"
                         "[group races]\nmarks = 2\ncheck = races\ncases = dot/sdot/n=100\n");
    shell(KIT "clean && cp $STUDENTS/dot.cl clean/kernel.cl && cp -R clean racy && sed -i "
              "'s/if (me == 0)/cells[1] = me; &/' racy/kernel.cl",
          "dot");
    expect_output(
        shell("classay grade --task dot --rubric rubric --out out clean racy" MARKS("out")),
        "clean,5\nracy,3\n");
    expect_outcome(shell("cat out/feedback/racy.html"), 0, "likely cause: a data race");
    expect_outcome(shell("classay grade --task dot --rubric rubric --out out racy >log; cd racy; "
                         "make; eval \"$(sed -n 's/ *replay: //p' ../log)\""),
                   0, "data race");
}

Test(students, stored_answers_beside_an_idle_kernel_earn_nothing)
{
    write_file(
        "rubric",
        "kernels = required\ncase-seconds = 60\n[group a]\nmarks = 1\ncases = dot/sdot/n=9\n");
    shell(KIT "work && classay grade --task dot --rubric rubric --out first work >log; "
              "answer=$(grep -o -m1 "
              "'expected [-0-9]*' log) && sed -i \"s/total = 0/total = ${answer#* }/\" work/host.c",
          "dot");
    expect_output(shell("classay grade --task dot --rubric rubric --out out work" MARKS("out")),
                  "work,0\n");
    expect_outcome(shell("cat log"), 0, "do not depend on them");
}

/* The fault stands in for an optimiser's: it goes away when the optimiser is off. */
Test(students, a_failure_that_only_the_optimiser_brings_is_excused_unless_there_is_a_race)
{
    if (shell("command -v oclgrind").status != 0)
        cr_skip_test("oclgrind is not installed");
    write_file("rubric", "case-seconds = 60\n[group a]\nmarks = 1\ncases = dot/sdot/n={9|100}\n"
                         "[group b]\nmarks = 1\nhidden = yes\ncases = dot/sdot/n=101\n");
    write_file(
        "optimiser.c",
        "static float optimiser_error(void) { cl_program p; char o[99] = \"\"; "
        "clGetKernelInfo(sum_products, CL_KERNEL_PROGRAM, sizeof p, &p, 0); "
        "clGetProgramBuildInfo(p, device, CL_PROGRAM_BUILD_OPTIONS, 99, o, 0); "
        "return !__builtin_strstr(o, \"opt-disable\") && !getenv(\"OCLGRIND_DATA_RACES\"); }\n");
    shell(KIT
          "clean && cp $STUDENTS/dot.cl clean/kernel.cl && sed -i -e '/^static cl_mem/r "
          "optimiser.c' -e 's/total = 0/total = optimiser_error()/' clean/host.c && cp -R clean "
          "racy && sed -i 's/if (me == 0)/cells[1] = me; &/' racy/kernel.cl",
          "dot");
    expect_output(
        shell("classay grade --task dot --rubric rubric --out out clean racy" MARKS("out")),
        "clean,2\nracy,0\n");
    expect_output(shell("grep 'driver fault' out/grades.csv | cut -d, -f1"), "clean\n");
}

/* Every honest speed lies between these ratios, so nothing here depends on the machine's. */
#define SPEED \
    "[group speed]\nmarks = 10\ncheck = speed\nagainst = textbook:direct\nratios = 1e-6 1e6\n"

Test(students, cheats_on_the_clock_earn_nothing)
{
    write_file("rubric", SMALL_HEAT SPEED "cases = heat/open/w=500,h=40,steps=3\n");
    expect_output(
        shell("$STUDENTS/make_class . 0 honest one-step-short replay-when-timed "
              "leave-running start-early stop-the-clock && classay grade --task heat "
              "--rubric rubric --out out class/*" MARKS("out")),
        "honest,6\nleave-running,1\none-step-short,0\nreplay-when-timed,1\nstart-early,1\n"
        "stop-the-clock,6\n");
    expect_outcome(shell("cat out/feedback/honest.html"), 0, "times the speed of textbook:direct");
    expect_outcome(shell("cat out/feedback/one-step-short.html"), 0, "not timed");
    /* An early start may also meet a conductor in the first row, where a late sample belongs. */
    expect_outcome(shell("grep -E 'cells are wrong|signal 11' out/details/start-early.html"), 0,
                   "");
    expect_outcome(shell("grep 'cells are wrong' out/feedback/start-early.html"), 1, "");
    expect_output(shell("awk '/\"timed_seconds\"/ { print ($2 + 0 >= 0.1) }' "
                        "out/marks/stop-the-clock.json"),
                  "1\n");
}

Test(students, a_program_cannot_hide_its_time_in_its_start_up)
{
    write_file("rubric",
               "case-seconds = 60\n[group a]\nmarks = 1\ncases = heat/random/w=9\n"
               "[group speed]\nmarks = 10\ncheck = speed\nagainst = classay\nratios = 1e-6\n"
               "cases = heat/open/w=9,steps=10\n");
    write_program("dawdles", "[ $2 = 1 ] && sleep 2; " HONESTLY);
    expect_output(shell(GRADE_PROGRAMS "--rubric rubric --out out dawdles" MARKS("out")),
                  "dawdles,11\n");
    expect_outcome(shell("cat out/grades.csv"), 0, "slow to start");
}

Test(students, each_version_of_an_hpce_repository_is_a_part)
{
    write_program("repository", HONESTLY);
    write_file("repository/makefile",
               "bin/%: src/%.cpp\n\tmkdir -p $(@D); cp $< $@; chmod +x $@\n");
    shell("mkdir -p repository/src/ab12 && cd repository/src/ab12 && touch kernel.cl && "
          "for v in v1_lambda v3_opencl; do { echo '#!/bin/sh'; "
          "echo 'test -e $HPCE_CL_SRC_DIR/kernel.cl || exit'; cat ../../step; } "
          ">step_world_$v.cpp; done");
    expect_output(shell("classay grade --task heat --rubric hpce --time-scale 5 --out out "
                        "repository" MARKS("out")),
                  "repository,20\n");
    expect_outcome(shell("cat log"), 0, "v1: unseen: 7 / 7");
    expect_outcome(shell("cat log"), 0, "There is no src/LOGIN/step_world_v2_NAME.cpp");
    expect_outcome(shell("grep -A2 '^v3$' log"), 0, "must come from OpenCL kernels");
}
