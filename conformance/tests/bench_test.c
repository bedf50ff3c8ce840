/* What `bench` times and what is made of its figures. No test here depends on a speed. */
#include "shell.h"

#include "device_limits.h"
#include "report/combine.h"
#include "report/report.h"

SHELL_SUITE(bench);

Test(bench, only_a_right_result_gets_a_figure)
{
    expect_outcome(shell("classay bench dot/sdot/n={64,65} " PLANTED
                         "vector-tail-lost --no-peers --json r.json"),
                   1, "GB/s");
    expect_statuses("r.json", "pass fail ");
    expect_output(shell("grep -c '\"median\"' r.json"), "1\n");
}

Test(bench, what_the_warm_up_left_does_not_pass_for_timed_work)
{
    expect_outcome(
        shell("classay bench reduce/i32-sum/n=20,runs=1 " PLANTED "idle-after-warm-up --no-shrink"),
        1, "got the poison");
}

/* The stand-in for a peer is a plug-in of version 1, whose table ends before the later entries. */
Test(bench, a_wrong_peer_gets_no_figure_and_fails_nothing)
{
    write_file(
        "old.c",
        "static int dot(void *s, void *p, float *x, float *y, double *result, void *e)\n"
        "{ *result = x[0] * y[0]; return 0; }\n"
        "struct { int version, claims; void *name, *entries[9], *beyond[6]; } classay_subject =\n"
        "{1, 0, \"old\", {[3] = dot}, {dot, dot, dot, dot, dot, dot}};\n");
    const outcome seen =
        shell("mkdir cli conformance && cp $(command -v classay) cli && "
              "cp $BUILT/../{classay-worker,builtin.so} conformance && "
              "cc -shared -fPIC old.c -o conformance/openblas.so && "
              "cli/classay bench dot/sdot/n={1,9},form=read --json r.json --html r.html");
    expect_outcome(seen, 0, "OpenBLAS gets no figure: result: expected");
    expect_outcome(seen, 0, "% of the limit (");
    json_auto_t *results = json_load_file("r.json", 0, NULL);
    cr_expect_gt(real_field(json_object_get(results, "limits"), "read"), 0);
    for (size_t i = 0; i < 2; i++) {
        const json_t *record = json_array_get(json_object_get(results, "cases"), i);
        const json_t *peer = json_array_get(json_object_get(record, "peers"), 0);
        cr_expect_gt(integer_field(json_object_get(record, "timing"), "copies"), 1);
        cr_expect_eq(record_status(peer), i == 0 ? PASS : FAIL);
        cr_expect_eq(real_field(peer, "ratio") > 0, i == 0);
        cr_expect_eq(json_object_get(peer, "timing") != NULL, i == 0);
    }
}

Test(bench, a_plug_in_is_timed_beside_the_library_and_a_batch_goes_one_by_one)
{
    expect_outcome(shell("classay bench dot/sdot/n=9,batch=3 --plugin $BUILT/libexample.so"), 0,
                   "\n    classay ");
}

Test(bench, the_limit_adds_launch_memory_and_transfer)
{
    json_auto_t *limits =
        json_pack("{sf sf sf sf sf sf}", "read", 100.0, "copy", 50.0, "arithmetic", 10.0,
                  "launch_and_answer", 1.0, "upload", 10.0, "download", 5.0);
    json_auto_t *timing = json_pack("{sf}", "median", 100.0);
    trial timed = {.demand = {.bytes_read = 400, .bytes_written = 100}};
    add_share_of_limit(timing, limits, &timed, false);
    cr_expect_float_eq(real_field(timing, "share"), 0.08, 1e-12);
    cr_expect_str_eq(text_field(timing, "limited_by"), "memory");
    add_share_of_limit(timing, limits, &timed, true);
    cr_expect_float_eq(real_field(timing, "limit"), 68, 1e-12);
    timed.demand.instructions = 190;
    add_share_of_limit(timing, limits, &timed, false);
    cr_expect_float_eq(real_field(timing, "limit"), 20, 1e-12);
    cr_expect_str_eq(text_field(timing, "limited_by"), "arithmetic");
}

typedef struct {
    double seconds, scatter, peer_seconds;
} figures;

static json_t *timing_of(double seconds, double scatter)
{
    return json_pack("{sf sf sf sf ss}", "median", seconds, "lower_quartile",
                     seconds * (1 - scatter), "upper_quartile", seconds * (1 + scatter), "rate",
                     1 / seconds, "unit", "<i>");
}

/* Three dots, of n = 100, 10,000 and 1,000,000, listed out of order. */
static json_t *made_up_results(const char *form, const figures dots[3])
{
    json_t *cases = json_array();
    for (int i = 3; i-- > 0;) {
        const double ratio = dots[i].peer_seconds / dots[i].seconds;
        json_array_append_new(
            cases,
            json_pack("{so ss so s[{ss ss so sf sf sf}]}", "id",
                      json_sprintf("dot/ddot/n=1%0*d,form=%s", 2 * i + 2, 0, form), "status",
                      "pass", "timing", timing_of(dots[i].seconds, dots[i].scatter), "peers",
                      "name", "OpenBLAS", "status", "pass", "timing",
                      timing_of(dots[i].peer_seconds, 0), "ratio", ratio, "lower_ratio",
                      ratio * (1 - dots[i].scatter), "upper_ratio", ratio * (1 + dots[i].scatter)));
    }
    for (size_t i = 0; i < 3; i++)
        json_object_set_new(json_object_get(json_array_get(cases, i), "timing"), "from_host",
                            json_boolean(*form == 'h'));
    return json_pack("{si ss so}", "format_version", 1, "subject", "<b>", "cases", cases);
}

static void expect_crossover(const char *form, const figures dots[3], const char *text)
{
    json_auto_t *results = made_up_results(form, dots);
    add_crossovers(results);
    g_autofree char *said = describe_crossovers(results);
    cr_expect(strstr(said, text), "wanted \"%s\" in \"%s\"", text, said);
}

Test(bench, the_crossover_is_where_the_lead_begins_and_lasts)
{
    expect_crossover(
        "read", (figures[]){{1, 0, 0.1}, {1, 0, 0.5}, {1, 0, 2}},
        "data resident: overtakes OpenBLAS at about n = 100000 (between 10000 and 1000000)");
    expect_crossover("read", (figures[]){{1, 0, 2}, {1, 0, 3}, {1, 0, 4}},
                     "ahead of OpenBLAS from n = 100,");
    expect_crossover("host", (figures[]){{1, 0, 0.1}, {1, 0, 2}, {1, 0, 0.5}},
                     "transfers counted: never");
    expect_crossover("host", (figures[]){{1, 0, 0.1}, {1, 0, 0.5}, {1, 0.2, 1.1}},
                     "never overtakes");
}

static void save(const char *path, const figures dots[3])
{
    json_auto_t *results = made_up_results("read", dots);
    cr_assert_eq(json_dump_file(results, path, 0), 0);
}

Test(bench, a_comparison_marks_only_what_is_beyond_the_noise)
{
    save("a.json", (figures[]){{1, 0.01, 1}, {1, 0.01, 1}, {1, 0.01, 1}});
    save("b.json", (figures[]){{1.5, 0.01, 1}, {0.5, 0.01, 1}, {1.04, 0, 1}});
    save("c.json", (figures[]){{1.5, 0.2, 1}, {1.5, 0.01, 1.5}, {1, 0, 1}});
    const outcome seen = shell("classay report a.json b.json");
    expect_outcome(seen, 0, "1.50x slower than before");
    expect_outcome(seen, 0, "2.00x faster than before");
    expect_outcome(seen, 0, "1 slower, 1 faster, 1 within the noise");
    expect_outcome(shell("classay report a.json c.json"), 0,
                   "0 slower, 0 faster, 3 within the noise");

    /* With another driver, what moved the peers is what is being compared. */
    expect_outcome(
        shell("classay report a.json <(sed 's/^{/{\"device\": {\"driver\": \"2\"},/' c.json)"), 0,
        "1 slower");
}

Test(bench, the_page_has_a_line_for_each_library_and_keeps_text_as_text)
{
    save("a.json", (figures[]){{1, 0, 0.1}, {0.1, 0, 0.5}, {0.001, 0, 2}});
    expect_output(
        shell("classay report a.json --html a.html >log && grep -c '<svg' a.html && "
              "grep -o '<circle' a.html | wc -l && ! grep -E '<[bi]>|nan|src=|href=' a.html"),
        "1\n6\n");
}
