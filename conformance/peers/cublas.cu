// cuBLAS's sdot and ddot. It has no batched dot, so a batch goes through its batched gemv.
#include "on_cuda.h"

#include <cublas_v2.h>

#include <climits>
#include <vector>

namespace
{

cublasHandle_t handle;

classay_status check_cublas(cublasStatus_t code, classay_error *error)
{
    return code == CUBLAS_STATUS_SUCCESS ? CLASSAY_OK
                                         : CLASSAY_FAIL(error, CLASSAY_OPENCL_ERROR, "cuBLAS: %s",
                                                        cublasGetStatusString(code));
}

classay_status open_cublas(cl_command_queue queue, const char *variant, void **state,
                           classay_error *error)
{
    const classay_status status = open_twin(queue, variant, state, error);
    return status == CLASSAY_OK ? check_cublas(cublasCreate(&handle), error) : status;
}

template <class Real>
classay_status run(auto dot, auto gemv, const classay_dot_problem &problem,
                   const classay_dot_batch *batch, const Real *x, const Real *y, double *results,
                   classay_error *error)
{
    const int n = static_cast<int>(problem.n);
    const int incy = static_cast<int>(problem.incy);
    std::vector<Real> sums(batch ? batch->count : 1);
    classay_status status;
    if (batch) {
        const Real one = 1;
        const Real zero = 0;
        const size_t bytes = sums.size() * sizeof(Real);
        Real *on_device = static_cast<Real *>(scratch(bytes));
        status = check_cublas(gemv(handle, CUBLAS_OP_T, n, 1, &one, x, n, batch->x_stride, y, incy,
                                   batch->y_stride, &zero, on_device, 1, 1, batch->count),
                              error);
        if (status == CLASSAY_OK)
            status =
                check_cuda(cudaMemcpy(sums.data(), on_device, bytes, cudaMemcpyDefault), error);
    } else {
        status = check_cublas(
            dot(handle, n, x, static_cast<int>(problem.incx), y, incy, sums.data()), error);
    }
    std::copy(sums.begin(), sums.end(), results);
    return status;
}

classay_status dot_read(void *, const classay_dot_problem *problem, const classay_dot_batch *batch,
                        classay_buffer x, classay_buffer y, double *results, const classay_events *,
                        classay_error *error)
{
    if (problem->routine > CLASSAY_DDOT)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the adapter has only sdot and ddot");
    if (classay_dot_extent(problem->n, problem->incx) > INT_MAX ||
        classay_dot_extent(problem->n, problem->incy) > INT_MAX || problem->n > INT_MAX)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the adapter has 32-bit lengths");
    if (batch && (problem->n <= 0 || problem->incx != 1 || problem->incy == 0))
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "gemv cannot take these vectors");
    return problem->routine == CLASSAY_SDOT
               ? run(cublasSdot, cublasSgemvStridedBatched, *problem, batch,
                     elements<const float>(x), elements<const float>(y), results, error)
               : run(cublasDdot, cublasDgemvStridedBatched, *problem, batch,
                     elements<const double>(x), elements<const double>(y), results, error);
}

} // namespace

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "cuBLAS",
    .open = open_cublas,
    .dot_read = dot_read,
    .allocate = allocate,
    .release = release,
    .transfer = transfer,
};
