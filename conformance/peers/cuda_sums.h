// The table of a CUDA library's sums by key. Each type costs seconds to compile, so the other
// operators are left out. `Library::sum` takes typed pointers, n, and a place for the count.
#ifndef CLASSAY_CUDA_SUMS_H
#define CLASSAY_CUDA_SUMS_H

#include "on_cuda.h"

#include <climits>

namespace
{

template <class Library>
classay_status reduce_read(void *, const classay_reduce_problem *problem, classay_buffer keys,
                           classay_buffer values, classay_buffer out_keys,
                           classay_buffer out_values, uint64_t *count, const classay_events *,
                           classay_error *error)
{
    if (problem->op != CLASSAY_SUM || problem->n > INT_MAX)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED,
                            "the adapter takes sums of under 2^31 items");
    const auto run = [&]<class Key, class Value>(Key, Value) {
        return Library::sum(elements<const Key>(keys), elements<const Value>(values),
                            elements<Key>(out_keys), elements<Value>(out_values),
                            static_cast<int>(problem->n), count);
    };
    const auto run_with_keys = [&](auto key) {
        const classay_type type = problem->value_type;
        return type == CLASSAY_F32            ? run(key, float{})
               : type == CLASSAY_F64          ? run(key, double{})
               : classay_type_size(type) == 4 ? run(key, int32_t{})
                                              : run(key, int64_t{});
    };
    return check_cuda(classay_type_size(problem->key_type) == 4 ? run_with_keys(int32_t{})
                                                                : run_with_keys(int64_t{}),
                      error);
}

template <class Library> constexpr classay_plugin sums_by(const char *name)
{
    return {.version = CLASSAY_PLUGIN_VERSION,
            .name = name,
            .open = open_twin,
            .reduce_read = reduce_read<Library>,
            .allocate = allocate,
            .release = release,
            .transfer = transfer};
}

} // namespace

#endif
