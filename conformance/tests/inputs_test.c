/* Files as editors save them, files that are ambiguous, and files that are too large. */
#include "shell.h"

SHELL_SUITE(inputs);

#define SAMPLES "$FIXTURES/../fuzz/samples/"
#define GRADES "$FIXTURES/grades_format_1"
#define VERIFY "classay equihash verify --params 48,5 "
#define CHECK "classay check --device ref dot/sdot/n={1,2,10} "
#define PRINT_RUBRIC "classay grade --task heat --visible --print-rubric --rubric "
#define MERGE_MARK "cp -r " GRADES "/. g; cp in g/marks/b.json; classay grade --merge --out out g"

Test(inputs, text_as_editors_save_it_gives_the_clean_result)
{
    static const struct {
        const char *clean, *command, *expected;
    } formats[] = {
        {"echo HPCEHeatWorldV0 2 1 0.1 - 1 2 - 0.5 1 End | tr ' ' '\\n'",
         "step_world --device ref 0 0 <in",
         "HPCEHeatWorldV0\n2 1 0.1\n-\n 1 2\n-\n 0.50000000 1.00000000\nEnd\n"},
        {"cat " SAMPLES "headers/accepted/48,5{,}", VERIFY "in", "valid\nvalid\n"},
        {"printf '# known\\nskip dot/*\\npass dot/sdot/n=2\\n'", CHECK "--baseline in | tail -n 1",
         "PASSED: 1 pass, 2 skip\n"},
        {"printf '[group g]\\nmarks = 2.5\\ncases = heat/random/w=9\\n'", PRINT_RUBRIC "in",
         "\n[group g]\nmarks = 2.5\ncases = heat/random/w=9\n"},
        {"sed s/fail/pass/ $FIXTURES/results_format_1.json", "classay report in | tail -n 1",
         "PASSED: 3 pass\n"},
        {"cat " SAMPLES "vectors/accepted/three-forms",
         "cp in v.json; classay check --device ref --vectors . '*=v.json:*' | tail -n 1",
         "PASSED: 3 pass\n"},
        {"cat " GRADES "/marks/b.json", MERGE_MARK MARKS("out"), "b,2.25\n"},
    };
    static const char *const edits[] = {
        "cat",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "sed '1s/^/\\xef\\xbb\\xbf/'",
        "sed 's/.*/\\t&\\t/; s/ = /\\t=\\t/; s/^\\tskip /skip\\t/'",
        "sed 's/.*/\\n&\\n /'",
        "head -c -1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(edits); j++)
            expect_output(shell("rm -rf out; %s | %s >in; %s", formats[i].clean, edits[j],
                                formats[i].command),
                          formats[i].expected);
}

Test(inputs, what_is_ambiguous_is_refused_with_its_place_and_cause)
{
    static const struct {
        const char *file, *command;
        int status;
        const char *message;
    } refusals[] = {
        {"printf '\\r\\n\\r# caf\\xe9'", CHECK "--baseline in", 1, "in:3: byte 0xe9 is not UTF-8"},
        {"printf '\\r\\n\\r\\n\\t 0x'", VERIFY "in", 1, "line 3: character 4 (code 120) is not"},
        {"printf '# a\\xc2\\xa0b\\nbuild = cc\\xc2\\xa0a.c'", PRINT_RUBRIC "in", 2,
         "in:2: character 11 is U+00A0"},
        {"printf '[group g]\\ncases = heat/random/w={8,9}'", PRINT_RUBRIC "in", 2,
         "in:2: the braces do not pair up around choices; write them as {a|b}"},
        {"cat " SAMPLES "results/refused/planned-is-text", "classay report in", 1,
         "in: \"planned\" must be an integer"},
        {"sed '/\"seed\"/s/1/1.5/' $FIXTURES/results_format_1.json", "classay report in", 1,
         "in: \"seed\" must be an integer"},
        {"sed '/\"score\"/s/0.25/\"0.5\"/' " GRADES "/marks/b.json", MERGE_MARK, 1,
         "b.json: the score of unseen must be a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_outcome(shell("%s >in; %s", refusals[i].file, refusals[i].command),
                       refusals[i].status, refusals[i].message);
}

Test(inputs, a_baseline_line_that_names_a_case_counts_in_its_turn)
{
    write_file("known", "skip dot/sdot/n=1\nskip dot/sdot/n=2\npass dot/*=1*\n"
                        "skip dot/sdot/n=10\nfail dot/sdot/m=1\n");
    const outcome seen = shell(CHECK "--baseline known --json r.json");
    cr_expect_str_eq(seen.err, "classay: note: no case matches the baseline's dot/sdot/m=1\n");
    expect_statuses("r.json", "pass skip skip ");
}

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* AddressSanitizer cannot start under a cap. */
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)
Test(inputs, what_is_past_a_limit_is_refused_in_little_memory)
{
#define ARRAY_OF(count) \
    "printf '\\x93NUMPY\\1\\0v\\0%-118s' \"{'descr': '<f8', 'shape': (" count ",)}\" >in; "
    static const struct {
        const char *command;
        int status;
        const char *message;
    } refusals[] = {
        {"classay report big.json", 1, "big.json is past the limit of 256 MiB"},
        {CHECK "--baseline big.json", 1, "past the limit of 256 MiB"},
        {CHECK "--vectors .", 1, "past the limit of 256 MiB"},
        {"cp -r " GRADES " g; ln -f big.json g/marks/b.json; classay grade --merge --out out g", 1,
         "past the limit of 256 MiB"},
        {"classay reduce $FIXTURES/{keys,f8}.npy --op-source big.json --out-keys k --out-values v",
         1, "past the limit of 256 MiB"},
        {"classay report /dev/zero", 1, "/dev/zero:1: byte 0x00 is not UTF-8"},
        {"classay report <(yes)", 1, "no memory to read"},
        {"classay report <(echo [; yes [], | head -n 3000000)", 1, "no memory to read"},
        {"classay report <(yes [ | head -n 2049)", 1, "maximum parsing depth"},
        {PRINT_RUBRIC "<(yes)", 2, "past the limit of 64 KiB"},
        {PRINT_RUBRIC "<(printf '[group g]\\ncases = '; printf '{1}%.0s' {1..20000})", 2,
         ":2: the braces"},
        {VERIFY "<(yes 0 | tr -d '\\n')", 1, "a line has at most 4096 bytes"},
        {"step_world <<<'HPCEHeatWorldV0 32768 32769 1 -'", 1,
         "past the limit of 1073741824 cells"},
        {"step_world <<<'HPCEHeatWorldV0 32768 32768 1 -'", 2, "no memory for 1073741824 cells"},
        {"step_world < <(echo HPCEHeatWorldV0; yes 0 | tr -d '\\n')", 1, "in place of the width"},
        {ARRAY_OF("281474976710657") "classay dot in in", 1, "past the limit of 2^48 elements"},
        {ARRAY_OF("281474976710656") "classay dot in in", 1, "ends before the last of its"},
        {ARRAY_OF("281474976710656") "classay dot <(cat in) in", 1, "no memory for its"},
        {"classay dot <(printf '\\x93NUMPY\\2\\0\\1\\0\\1\\0') in", 1,
         "past the limit of 65536 bytes"},
    };
    expect_output(shell("truncate -s $((256 << 20 | 1)) big.json"), "");
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_outcome(shell("ulimit -v 100000; %s", refusals[i].command), refusals[i].status,
                       refusals[i].message);
}
#endif

Test(inputs, a_rubric_may_reach_its_limit)
{
    const char *const padded =
        "{ printf '[group g]\\nmarks=1\\ncases=heat/random/w=9\\n'; yes '#'; }";
    expect_outcome(shell("%s | head -c 65536 >in; " PRINT_RUBRIC "in", padded), 0, "marks = 1");
    expect_outcome(shell("%s | head -c 65537 >in; " PRINT_RUBRIC "<(cat in)", padded), 2, "64 KiB");
}
