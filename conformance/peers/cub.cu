// CUB's ReduceByKey, with its scratch memory kept and its count written straight to the host.
#include "cuda_sums.h"

#include <cub/device/device_reduce.cuh>
#include <thrust/functional.h>

namespace
{

struct with_cub {
    template <class Key, class Value>
    static cudaError_t sum(const Key *keys, const Value *values, Key *out_keys, Value *out_values,
                           int n, uint64_t *count)
    {
        static int *runs;
        cudaError_t code = runs ? cudaSuccess : cudaMallocHost(&runs, sizeof *runs);
        size_t bytes = 0;
        const auto call = [&](void *temporary) {
            return cub::DeviceReduce::ReduceByKey(temporary, bytes, keys, out_keys, values,
                                                  out_values, runs, thrust::plus<Value>(), n);
        };
        if (code == cudaSuccess) {
            *runs = 0;
            code = call(nullptr);
        }
        if (code == cudaSuccess)
            code = scratch(bytes) ? call(scratch(bytes)) : cudaErrorMemoryAllocation;
        if (code == cudaSuccess)
            code = cudaStreamSynchronize(nullptr);
        if (code == cudaSuccess)
            *count = static_cast<uint64_t>(*runs);
        return code;
    }
};

} // namespace

const classay_plugin classay_subject = sums_by<with_cub>("CUB");
