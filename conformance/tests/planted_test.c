/* The suite is worth what it catches, and what it leaves alone. */
#include "shell.h"

SHELL_SUITE(planted);

/* Calls `check` with the words of each line that is about the algorithm. */
static void for_each_line(const char *list, size_t column, const char *algorithm,
                          void (*check)(char **words))
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(list, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    size_t checked = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 5);
        if (**line && **line != '#' && strcmp(words[column], algorithm) == 0) {
            check(words);
            checked++;
        }
    }
    cr_assert_gt(checked, 0);
}

static void expect_caught(char **words)
{
    const outcome seen = shell("classay check '%s/*' --plugin $BUILT/planted-%s.so --variant '%s' "
                               "--fail-fast --no-shrink",
                               words[1], words[0], words[2]);
    g_autofree char *status_line = g_strdup_printf("\n%-7s %s/", words[3], words[1]);
    expect_outcome(seen, 1, status_line);
    expect_outcome(seen, 1, words[4]);
}

static void expect_passed(char **words)
{
    const char *seeds = g_getenv("CLASSAY_TEST_SEEDS");
    for (guint64 seed = 1; seed <= g_ascii_strtoull(seeds ? seeds : "1", NULL, 10); seed++)
        expect_outcome(shell("classay check '%s/*' --plugin $BUILT/planted-host.so --variant %s "
                             "--device ref --seed %" G_GUINT64_FORMAT,
                             words[0], words[1], seed),
                       0, "PASSED");
}

#define ALGORITHM_TESTS(algorithm)                                                       \
    Test(planted, algorithm##_faults_are_caught)                                         \
    {                                                                                    \
        for_each_line(TESTS_SOURCE "/planted/faults.txt", 1, #algorithm, expect_caught); \
    }                                                                                    \
    Test(planted, honest_##algorithm##_passes)                                           \
    {                                                                                    \
        for_each_line(TESTS_SOURCE "/planted/honest.txt", 0, #algorithm, expect_passed); \
    }

ALGORITHM_TESTS(dot)
ALGORITHM_TESTS(reduce)
ALGORITHM_TESTS(heat)
ALGORITHM_TESTS(equihash)
