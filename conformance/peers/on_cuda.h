// What the CUDA peers share: the OpenCL device's CUDA twin, and buffers in CUDA's memory.
#ifndef CLASSAY_ON_CUDA_H
#define CLASSAY_ON_CUDA_H

#include "on_queue.h"

#include <CL/cl_ext.h>
#include <cuda_runtime.h>

namespace
{

classay_status check_cuda(cudaError_t code, classay_error *error)
{
    return code == cudaSuccess
               ? CLASSAY_OK
               : CLASSAY_FAIL(error, CLASSAY_OPENCL_ERROR, "CUDA: %s", cudaGetErrorString(code));
}

classay_status open_twin(cl_command_queue queue, const char *variant, void **state,
                         classay_error *error)
{
    constexpr cl_device_info pci_bus_id_nv = 0x4008;
    cl_device_id device = nullptr;
    cl_uint bus = 0;
    int count = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
    if (clGetDeviceInfo(device, pci_bus_id_nv, sizeof bus, &bus, nullptr) == CL_SUCCESS)
        cudaGetDeviceCount(&count);
    for (int i = 0; i < count; i++) {
        int its_bus = -1;
        cudaDeviceGetAttribute(&its_bus, cudaDevAttrPciBusId, i);
        if (its_bus == static_cast<int>(bus) && cudaSetDevice(i) == cudaSuccess)
            return keep_queue(queue, variant, state, error);
    }
    return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "CUDA does not run on this device");
}

cl_mem allocate(void *, size_t bytes)
{
    void *memory = nullptr;
    return cudaMalloc(&memory, bytes) == cudaSuccess ? static_cast<cl_mem>(memory) : nullptr;
}

void release(void *, cl_mem memory)
{
    cudaFree(memory);
}

template <class Element> Element *elements(classay_buffer buffer)
{
    return reinterpret_cast<Element *>(buffer.memory) + buffer.offset;
}

classay_status transfer(void *, cl_mem memory, bool writes, size_t start, size_t bytes, void *host,
                        classay_error *error)
{
    char *place = elements<char>({memory, start});
    return check_cuda(
        cudaMemcpy(writes ? place : host, writes ? host : place, bytes, cudaMemcpyDefault), error);
}

// Device memory that is kept from call to call. It is NULL if there is not enough.
inline void *scratch(size_t bytes)
{
    static cl_mem memory;
    static size_t size;
    if (bytes > size) {
        release(nullptr, memory);
        memory = allocate(nullptr, bytes);
        size = memory ? bytes : 0;
    }
    return memory;
}

} // namespace

#endif
