/* Rubrics, the gradebook, and its views. */
#include "shell.h"

#include "files.h"
#include "results.h"

#include <unistd.h>

GRADING_SUITE(grade);

#define GRADE GRADE_PROGRAMS "--rubric rubric "
#define GROUP "[group g]\nmarks = 1\n"
#define ONE_CASE GROUP "cases = heat/random/w=9\n"
#define WEIGHTED                                                                   \
    "[group each]\nmarks = 6\ncases = heat/random/steps={1|2|3}\n"                 \
    "[group all]\nmarks = 10\ncredit = all\ncases = heat/random/w=9,steps={1|2}\n" \
    "[group unseen]\nmarks = 0.5\nhidden = yes\ncases = heat/random/w=10,steps={1|2}\n"
#define ONLY_ONE_STEP "[ $2 = 1 ] && " HONESTLY

static void write_class(void)
{
    write_file("rubric", WEIGHTED);
    write_program("class/a", HONESTLY);
    write_program("class/b", ONLY_ONE_STEP);
    write_program("class/c", "cat");
}
#define CLASS_MARKS "a,16.5\nb,2.25\nc,0\n"

Test(grade, a_mistake_in_a_rubric_is_reported_with_its_line)
{
    static const char *const mistakes[][2] = {
        {"# a comment\n\nmemory = 5\n" ONE_CASE,
         "rubric:3: \"memory\" is no setting here; there are task"},
        {"task = dot\n" ONE_CASE, "rubric:1: the rubric is for dot"},
        {"just words\n", "rubric:1: \"just words\" is neither"},
        {"[groups g]\n", "rubric:1: a heading is"},
        {"\r\n\r\n[group g]\r\nmarks = 2,5\r\n", "rubric:4: marks must be a number"},
        {"[group g]\nmarks = nan\n", "rubric:2: marks must be a number"},
        {"[group g]\ncases = heat/random/w=9\n", "rubric:1: this group has no `marks`"},
        {GROUP, "rubric:1: this group has no `cases`"},
        {"", "rubric:1: no [group] checks the output"},
        {ONE_CASE ONE_CASE, "rubric:4: there is a group \"g\" already"},
        {ONE_CASE "marks = 2\n", "rubric:4: marks was given already, in line 2"},
        {ONE_CASE "disk-mib = 9\n", "rubric:4: disk-mib belongs above the first heading"},
        {ONE_CASE "[group r]\nmarks = 1\ncheck = races\ncases = heat/open/w=999\n",
         "rubric:7: heat/open/w=999: Oclgrind would not"},
        {ONE_CASE "hiden = yes\n", "rubric:4: \"hiden\" is no setting"},
        {ONE_CASE "hidden = maybe\n", "rubric:4: hidden must be one of no yes"},
        {ONE_CASE "parts = v9\n", "rubric:4: there is no [part v9]"},
        {ONE_CASE "check = speed\n", "rubric:1: a speed group needs"},
        {ONE_CASE "cases = heat/random/wide=9\n",
         "rubric:4: heat/random/wide=9: heat has no setting"},
        {ONE_CASE "cases = heat/random/w={1|2\n", "rubric:4: the braces do not pair up"},
        {ONE_CASE "cases = heat/nothing*\n", "rubric:4: 'heat/nothing*' matches no case"},
        {ONE_CASE "cases = dot/sdot/n=1\n", "rubric:4: dot/sdot/n=1: it is a case of another task"},
        {ONE_CASE "cases = heat/random/w=9@builtin:\n",
         "rubric:4: heat/random/w=9@builtin:: a case in"},
        {ONE_CASE "cases = heat/wrapped/w=9\n",
         "rubric:4: heat/wrapped/w=9: programs are judged on closed"},
        {ONE_CASE "cases = heat/random/alpha=1,dt=9\n",
         "rubric:4: heat/random/alpha=1,dt=9: no error bound"},
        {ONE_CASE "cases = heat/random/w={1|2|3|4}{1|2|3|4}{1|2|3|4},h={1|2|3|4}{1|2|3|4}\n",
         "at most 1000 cases"},
        {ONE_CASE "[group s]\nmarks = 1\ncheck = speed\nagainst = nobody:\nratios = 1\ncases = "
                  "heat/open/steps=99\n",
         "rubric:4: nobody: cannot be timed"},
    };
    write_program("work", HONESTLY);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        write_file("rubric", mistakes[i][0]);
        expect_outcome(shell(GRADE "--out out work"), 2, mistakes[i][1]);
    }
    expect_output(shell("ls out/marks"), "");
}

Test(grade, a_task_is_needed_and_only_some_take_a_program)
{
    expect_outcome(shell("classay grade --out out ."), 2, "one of dot, reduce, heat, equihash");
    expect_outcome(shell("classay grade --task dot --program x --print-rubric"), 2,
                   "takes no --program");
    write_file("rubric", "program = x\n" GROUP "cases = dot/sdot/n=1\n");
    expect_outcome(shell("classay grade --task dot --rubric rubric --print-rubric"), 2,
                   "rubric:1: this task takes no program");
}

Test(grade, a_rubric_as_editors_save_it_means_the_same)
{
    write_file("rubric", "\xef\xbb\xbf# Marks\r\nbuild = echo 'a # b' # why\r\n\r\n\t[ Group  two "
                         "words ]  # first\r\n"
                         "Marks\t=\t2.5\r\nhidden = No\r\ncases=heat/random/w=9");
    expect_output(shell("classay grade --task heat --rubric rubric --visible --print-rubric"),
                  "build = echo 'a # b'\n\n[Group two words]\nMarks = 2.5\nhidden = No\n"
                  "cases = heat/random/w=9\n");
}

Test(grade, a_glob_takes_only_the_cases_that_are_fair)
{
    write_file("rubric", GROUP "cases = heat/*/w=130,h=70,*\n");
    write_program("work", HONESTLY);
    expect_output(shell(GRADE "--out out work" MARKS("out")), "work,1\n");
    expect_output(shell("grep -c -e wrapped -e dt=10 -e dt=3.9 out/marks/work.json"), "1\n");
}

Test(grade, only_what_changed_is_marked_again)
{
    write_class();
    expect_output(shell(GRADE "--out out class/*" MARKS("out")), CLASS_MARKS);
    expect_outcome(shell("cp out/seed first; touch class/a/step; cp class/a/step class/c; " GRADE
                         "--out out class/*"),
                   0, "2 unchanged");
    expect_output(shell("cmp first out/seed && " GRADE "--out out class/b" MARKS("out")),
                  "a,16.5\nb,2.25\nc,16.5\n");
    expect_output(shell("sed -i 's/= 6/= 9/' rubric; " GRADE "--out out class/b" MARKS("out")),
                  "a,16.5\nb,3.25\nc,16.5\n");
    expect_output(shell("grep -c 'earlier rubric' out/grades.csv"), "2\n");
}

Test(grade, an_interrupted_run_says_so_and_resumes)
{
    write_class();
    write_file("class/b/makefile", "all:\n\tsleep 3\n");
    expect_outcome(
        shell(GRADE "--jobs 1 --out out class/* & until [ -e out/marks/a.json ]; do sleep 0.05; "
                    "done; kill $!; wait $!"),
        128 + SIGTERM, "stopped after");
    expect_output(shell("grep -c ',,,,not marked' out/grades.csv"), "2\n");
    expect_output(shell(GRADE "--out out class/c" MARKS("out")), "a,16.5\nc,0\nb,\n");
    expect_outcome(shell(GRADE "--out out class/*"), 0, "2 unchanged");
    expect_output(shell("true" MARKS("out")), CLASS_MARKS);
}

Test(grade, an_appeal_is_replayed_from_the_seed)
{
    write_class();
    expect_output(shell(GRADE
                        "--out one class/c >log && " GRADE "--out two class/c >log && " GRADE
                        "--out appeal --seed $(cat one/seed) class/c >log && "
                        "for out in one two appeal; do grep '\"message\"' $out/marks/c.json | "
                        "tail -n 1; done | sort -u | wc -l; stat -c %%a one one/seed"),
                  "2\n700\n600\n");
}

Test(grade, shards_merge_into_the_whole_class)
{
    write_class();
    expect_output(shell(GRADE "--shard 1/2 --out out class/*" MARKS("out")), "a,16.5\nc,0\n");
    expect_outcome(shell("classay grade --merge --out out"), 2, "1 are not marked");
    expect_outcome(
        shell(GRADE "--shard 2/2 --out other class/* && classay grade --merge --out out other"), 2,
        "another rubric or seed");
    expect_output(shell(GRADE "--shard 2/2 --seed $(cat out/seed) --out other class/* >log && "
                              "classay grade --merge --out all out other" MARKS("all")),
                  CLASS_MARKS);
    expect_output(shell("for i in 1 2 3 4; do " GRADE
                        "--shard $i/4 --out shared class/* >log & done; "
                        "wait; classay grade --merge --out shared" MARKS("shared")),
                  CLASS_MARKS);
}

Test(grade, a_resubmission_that_moves_to_another_shard_is_merged)
{
    write_class();
    const char *const shards =
        "for i in 1 2; do " GRADE "--seed 9 --shard $i/2 --out $i class/* >log; done; "
        "classay grade --merge --out all 1 2" MARKS("all");
    expect_output(shell("%s", shards), CLASS_MARKS);
    expect_output(shell("cp -R class/c class/a2; cp class/a/step class/b; %s", shards),
                  "a,16.5\na2,0\nb,16.5\nc,0\n");
}

Test(grade, names_and_output_stay_text)
{
    write_file("rubric", ONE_CASE);
    write_program("work", "printf '<script>]]>\\033[2J\\377' >&2; exit 1");
    expect_output(
        shell("mkdir class; for name in '=1+1' '-x' '<img src=x>' 'a,\"b\"' $'c\\n\\033[31m' "
              "$'d\\377' $'d\\376' Zoë; do cp -R work \"class/$name\"; done; " GRADE
              "--out out class/* >log && " GRADE "--out one work >>log && "
              "tail -n +2 out/grades.csv | sed 's/,0,1,0,,feedback.*//' | LC_ALL=C sort"),
        "\"'-x\"\n\"'=1+1\"\n\"<img "
        "src=x>\"\n\"a,\"\"b\"\"\"\nZoë\nc??[31m\nd\xef\xbf\xbd\nd\xef\xbf\xbd\n");
    expect_output(
        shell("ls out/feedback | wc -l; cat log out/*.* out/*/*.html | iconv -f utf-8 -t utf-8 | "
              "tr -dc '\\033'; ! grep -r -l -e '<script' -e '<img src=x' -e ']]>' out/*.xml "
              "out/*.html out/*/*.html"),
        "8\n");
    expect_outcome(shell("cat out/grades.xml"), 0, "&lt;script&gt;");
}

Test(grade, nothing_else_is_written_over)
{
    write_class();
    write_file("site/index.html", "mine");
    expect_outcome(shell(GRADE "--out site class/a"), 2, "is not written over");
    expect_outcome(shell("classay grade --task heat --starter site"), 2, "is not empty");
    expect_outcome(shell(GRADE "--out out class/a && classay grade --task dot --out out class/a"),
                   2, "holds grades for the heat task");
    expect_outcome(shell("touch a.zip; " GRADE "--out out class/a a.zip"), 2,
                   "both be marked as \"a\"");
    expect_outcome(shell(GRADE "--out out class/nobody"), 2, "cannot read class/nobody");
    expect_outcome(shell(GRADE "--autograder rubric"), 2, "is an input");
    expect_outcome(
        shell("sed -i 's/version\": 1/version\": 2/' out/marks/a.json; " GRADE "--out out class/a"),
        2, "needs a later classay");
}

Test(grade, a_fault_of_the_machines_replaces_no_mark)
{
    write_class();
    write_file("broken/tar", "#!/bin/sh\necho tar: out of memory >&2; exit 2\n");
    write_file("refuse.c",
               "#include <string.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
               "int memfd_create(const char *name, unsigned flags)\n"
               "{ return strcmp(name, NAME) ? syscall(SYS_memfd_create, name, flags) : -1; }\n");
    expect_output(shell("chmod +x broken/tar; for name in submission snapshot; do cc -shared -fPIC "
                        "-DNAME=\\\"$name\\\" refuse.c -o $name.so; done; " GRADE
                        "--out out class/a >log && cp out/marks/a.json before"),
                  "");
    static const char *const faults[][2] = {
        {"PATH=$PWD/broken:$PATH", " was not marked: it could not be copied: tar: out of memory"},
        {"LD_PRELOAD=$PWD/submission.so", "cannot make a file for the submission"},
        {"LD_PRELOAD=$PWD/snapshot.so", "cannot make a file for the snapshot"},
        {"ulimit -f 100;", "below the rubric's disk-mib"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        expect_outcome(shell("%s " GRADE "--again --out out class/{a,b}", faults[i][0]), 2,
                       faults[i][1]);
        expect_output(shell("cmp before out/marks/a.json && ls -A out/marks"), "a.json\n");
    }
}

Test(grade, work_that_may_not_be_read_is_flagged_but_loses_no_mark)
{
    write_class();
    /* Root may read anything until it gives up that right. */
    const char *const grade =
        geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " GRADE : GRADE;
    expect_output(shell("chmod 0 class/b/step; %s --out out class/{a,b}" MARKS("out"), grade),
                  "a,16.5\nb,0\n");
    expect_outcome(shell("%s --out out class/b", grade), 0, "! tar: ./step: Cannot open");
    expect_outcome(shell("chmod 0 class/a/step; %s --out out class/a", grade), 2,
                   "a was not marked");
    expect_output(shell("true" MARKS("out")), "a,16.5\nb,0\n");
}

Test(grade, a_full_disk_leaves_only_whole_files_and_right_marks)
{
    write_class();
    expect_output(shell(GRADE "--out first class/a" MARKS("first")), "a,16.5\n");
    /* Each round has a page more, so that the disk fills at each file in turn. */
    write_file("rounds",
               "for pages in {0..99}; do rm -rf small/*; cp -R first small/out\n"
               "  cat /dev/zero >small/ballast 2>log; truncate -s -$((4 * pages))K small/ballast\n"
               "  " GRADE "--jobs 1 --out small/out class/{a,b} >log 2>&1 && break\n"
               "  grep -q 'No space left' log || cat log\n"
               "  find small/out -name '.*' -o -empty\n"
               "  grep -r -L --include '*.html' '</html>' small/out\n"
               "  grep -h '^ .score' small/out/marks/* | grep -v -e 16.5, -e 2.25,\n"
               "done; [ $pages -gt 3 ]" MARKS("small/out"));
    expect_output(shell(WITH_SMALL_DISK(1000000) "'. rounds'"), "a,16.5\nb,2.25\n");
    expect_outcome(
        shell(WITH_SMALL_DISK(8000000) "\"TMPDIR=$PWD/small " GRADE
                                       "--container-is-sandbox --again --out first class/a\""),
        2, "has less room than");
    expect_output(shell("classay grade --merge --out first" MARKS("first")), "a,16.5\n");
}

static void expect_provisional(const char *options, const char *marks, const char *flag)
{
    expect_output(shell(GRADE "%s --out out work" MARKS("out"), options), marks);
    expect_outcome(shell("cat out/grades.csv"), 0, flag);
    expect_output(shell(GRADE "%s --out out work 2>&1 >log", options), ""); /* none was kept */
}

Test(grade, a_timed_case_that_the_machine_skips_is_flagged)
{
    write_file("rubric", ONE_CASE "[group s]\nmarks = 2\ncheck = speed\nagainst = classay\n"
                                  "ratios = 1e-6\ncases = heat/open/w=9,steps=17\n");
    write_program("work", "[ $2 = 17 ] && chmod 500 $TMPDIR; " HONESTLY);
    expect_provisional("--container-is-sandbox", "work,1\n", "could not be judged");
    expect_outcome(shell("grep -e 'correct work' -e '\"fail\"' out/marks/work.json"), 1, "");
}

Test(grade, running_out_of_total_time_is_flagged)
{
    write_file("rubric", "total-seconds = 3\n" GROUP "cases = heat/random/w={9|10}\n");
    write_program("work", "sleep 3; " HONESTLY);
    expect_provisional("", "work,0.5\n", "it used up its 3 s");
}

Test(grade, hidden_cases_that_the_files_do_not_reach_are_flagged)
{
    write_file("rubric", "disk-mib = 100\nbuild = truncate -s 60M one two\n" WEIGHTED);
    write_program("work", HONESTLY);
    expect_provisional("", "work,16\n", "its files could not be kept");
}

Test(grade, a_run_that_is_refused_leaves_the_seed_alone)
{
    write_class();
    expect_outcome(shell(GRADE
                         "--seed 5 --out out class/a && classay grade --task heat --device ref "
                         "--rubric starter --seed 6 --out out class/a"),
                   2, "requires kernels");
    expect_outcome(shell(GRADE "--out out class/a"), 0, "1 unchanged");
}

Test(grade, a_starter_kit_appears_whole_or_not_at_all)
{
    expect_outcome(shell("mkdir -p kits/empty; ulimit -f 1; for kit in new empty; do "
                         "classay grade --task dot --starter kits/$kit; done"),
                   1, "too large");
    expect_output(shell("find kits"), "kits\nkits/empty\n");
    expect_output(
        shell("classay grade --task dot --starter kits/new/ && cd kits/empty && "
              "classay grade --task dot --starter . && diff -r . ../new && ls -A rubric.txt .."),
        "rubric.txt\n\n..:\nempty\nnew\n");
}

Test(grade, grades_of_format_1_open_whole)
{
    expect_output(
        shell("cp -R $FIXTURES/grades_format_1 out && classay grade --merge --out out >log && "
              "cat out/grades.csv"),
        "submission,score,max_score,kernel_launches,flags,feedback,\"group each\",\"group "
        "unseen\"\n"
        "b,2.25,6.5,0,,feedback/b.html,2,0.25\n");
    expect_outcome(shell("cat out/details/b.html"), 0, "heat/random/w=10,steps=2&apos; --seed 5");
}

Test(grade, gradescope_gets_results_and_an_autograder)
{
    write_class();
    expect_output(shell(GRADE "--out out --gradescope results.json class/b" MARKS("out")),
                  "b,2.25\n");
    json_auto_t *results = NULL;
    cr_assert_eq(read_json_file("results.json", &results, NULL), CLASSAY_OK);
    const json_t *tests = json_object_get(results, "tests");
    cr_expect(real_field(results, "score") == 2.25 && json_array_size(tests) == 3);
    cr_expect(real_field(json_array_get(tests, 0), "score") == 2 &&
              real_field(json_array_get(tests, 0), "max_score") == 6);
    cr_expect_str_eq(text_field(json_array_get(tests, 0), "status"), "failed");
    cr_expect_str_eq(text_field(json_array_get(tests, 0), "visibility"), "visible");
    cr_expect_str_eq(text_field(json_array_get(tests, 2), "visibility"), "after_published");

    expect_output(
        shell(GRADE
              "--seed 7 --build \"echo 'a b'\" --autograder a.zip 2>log && unzip -q a.zip -d a "
              "&& cd a && cmp rubric.txt ../rubric && test -x run_autograder -a -x setup.sh && "
              "tar -tf classay.tar.gz meson.build && cat seed && source options && "
              "printf '<%%s>' \"${options[@]}\""),
        "meson.build\n7\n<--task><heat><--build><echo 'a b'><--program><bash step>");
}
