/* replay PARSER SAMPLES: the files in SAMPLES/accepted and SAMPLES/refused must be just that, and
 * the parser's properties must hold of them and of their mutants. */
#include "mutate.h"
#include "parsers.h"

#include <stdio.h>

enum { MUTANTS_A_SAMPLE = 600, MOST_CHANGES = 3 };

static size_t mutants, accepted_mutants;

static void try_mutants(const GString *sample, const char *name)
{
    random_source source = random_from(1, name);
    for (size_t i = 0; i < MUTANTS_A_SAMPLE; i++, mutants++) {
        g_autoptr(GString) mutant = g_string_new_len(sample->str, (gssize)sample->len);
        for (size_t change = 0; change <= i % MOST_CHANGES; change++)
            mutate(mutant, &source);
        accepted_mutants += parser_accepts(mutant);
    }
}

static void try_samples(const char *samples, bool are_accepted)
{
    g_autofree char *folder =
        g_build_filename(samples, are_accepted ? "accepted" : "refused", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize size;
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        g_autoptr(GString) sample = g_string_new_len(bytes, (gssize)size);
        fprintf(stderr, "%s\n", path);
        g_assert_cmpint(parser_accepts(sample), ==, are_accepted);
        try_mutants(sample, name);
    }
}

int main(int count, char **arguments)
{
    g_assert_cmpint(count, ==, 3);
    fprintf(stderr, "An input that fails is left in %s.\n", choose_parser(arguments[1]));
    try_samples(arguments[2], true);
    try_samples(arguments[2], false);
    printf("%zu of %zu mutants were accepted.\n", accepted_mutants, mutants);
    return accepted_mutants > 0 && accepted_mutants < mutants ? EXIT_SUCCESS : EXIT_FAILURE;
}
