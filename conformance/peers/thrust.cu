// Thrust's reduce_by_key, with an allocator that keeps its scratch memory.
#include "cuda_sums.h"

#include <thrust/execution_policy.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/reduce.h>
#include <thrust/system/cuda/memory_resource.h>
#include <thrust/system_error.h>

namespace
{

using pool = thrust::mr::disjoint_unsynchronized_pool_resource<thrust::cuda::memory_resource,
                                                               thrust::mr::new_delete_resource>;

struct with_thrust {
    template <class Key, class Value>
    static cudaError_t sum(const Key *keys, const Value *values, Key *out_keys, Value *out_values,
                           int n, uint64_t *count)
    {
        try {
            static pool *const kept = new pool; // never freed: CUDA is gone by the time it would be
            thrust::mr::allocator<char, pool> allocator(kept);
            const auto ends = thrust::reduce_by_key(thrust::cuda::par(allocator), keys, keys + n,
                                                    values, out_keys, out_values);
            *count = static_cast<uint64_t>(ends.first - out_keys);
            return cudaSuccess;
        } catch (const thrust::system_error &failure) {
            return static_cast<cudaError_t>(failure.code().value());
        } catch (const std::bad_alloc &) {
            return cudaErrorMemoryAllocation;
        }
    }
};

} // namespace

const classay_plugin classay_subject = sums_by<with_thrust>("Thrust");
