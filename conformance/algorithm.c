#include "algorithm.h"

#include "dot/dot_algorithm.h"
#include "equihash/equihash_algorithm.h"
#include "heat/heat_algorithm.h"
#include "reduce/reduce_algorithm.h"

const algorithm *const algorithms[ALGORITHM_COUNT] = {
    [DOT] = &dot_algorithm,
    [REDUCE] = &reduce_algorithm,
    [HEAT] = &heat_algorithm,
    [EQUIHASH] = &equihash_algorithm,
};

void list_algorithms(const char *names[ALGORITHM_COUNT + 1])
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        names[i] = algorithms[i]->name;
    names[ALGORITHM_COUNT] = NULL;
}

char *join_algorithm_names(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", algorithms[i]->name);
    return g_string_free(names, FALSE);
}
