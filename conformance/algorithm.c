#include "algorithm.h"

#include "dot.cases.h"
#include "equihash.cases.h"
#include "heat.cases.h"
#include "reduce.cases.h"

const algorithm algorithms[ALGORITHM_COUNT] = {
    [DOT] = {"dot", dot_cases, dot_plan, dot_fill, dot_expect, dot_judge, dot_explain, dot_show,
             NULL, "GB/s", 8},
    [REDUCE] = {"reduce", reduce_cases, reduce_plan, reduce_fill, reduce_expect, reduce_judge,
                reduce_explain, reduce_show, NULL, "G items/s", 24},
    [HEAT] = {"heat", heat_cases, heat_plan, heat_fill, heat_expect, heat_judge, heat_explain,
              heat_show, heat_picture, "G updates/s", 24},
    [EQUIHASH] = {"equihash", equihash_cases, equihash_plan, equihash_fill, equihash_expect,
                  equihash_judge, equihash_explain, NULL, NULL, "nonces/s", 96},
};

void list_algorithms(const char *names[ALGORITHM_COUNT + 1])
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        names[i] = algorithms[i].name;
    names[ALGORITHM_COUNT] = NULL;
}
