/* OpenBLAS's dot products, on the host. */
#include <classay/plugin.h>

#include <cblas.h>

static classay_status dot_host(void *state, const classay_dot_problem *problem, const void *x,
                               const void *y, double *result, classay_error *error)
{
    const blasint n = (blasint)problem->n;
    const blasint incx = (blasint)problem->incx;
    const blasint incy = (blasint)problem->incy;
    if (n != problem->n || incx != problem->incx || incy != problem->incy)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "this OpenBLAS has 32-bit lengths");

    const bool conjugates = classay_dot_conjugates(problem->routine);
    if (problem->routine == CLASSAY_SDOT)
        *result = (double)cblas_sdot(n, x, incx, y, incy);
    else if (problem->routine == CLASSAY_DDOT)
        *result = cblas_ddot(n, x, incx, y, incy);
    else if (problem->routine == CLASSAY_DSDOT)
        *result = cblas_dsdot(n, x, incx, y, incy);
    else if (problem->routine == CLASSAY_SDSDOT)
        *result = (double)cblas_sdsdot(n, problem->addend, x, incx, y, incy);
    else if (classay_dot_vector_type(problem->routine) == CLASSAY_F64)
        (conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(n, x, incx, y, incy, result);
    else {
        float parts[2];
        (conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(n, x, incx, y, incy, parts);
        result[0] = (double)parts[0];
        result[1] = (double)parts[1];
    }
    return CLASSAY_OK;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .claims = CLASSAY_COMPLEX_DOT,
    .name = "OpenBLAS",
    .dot_host = dot_host,
};
