#include "cli.h"

#include "npy.h"
#include "text.h"

#include <inttypes.h>

static classay_status check_vectors(char **paths, const npy_array *x, const npy_array *y,
                                    classay_error *error)
{
    if (!classay_type_is_real(x->type) || x->type != y->type)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s is %s and %s is %s; both must be float32, or both float64",
                            paths[0], npy_type_name(x->type), paths[1], npy_type_name(y->type));
    if (x->count != y->count)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "the lengths differ: %s has %" PRIu64 " elements and %s has %" PRIu64,
                            paths[0], x->count, paths[1], y->count);
    return CLASSAY_OK;
}

static classay_status print_dot(const char *device, const npy_array *x, const npy_array *y,
                                classay_error *error)
{
    const classay_dot_problem problem = {x->type == CLASSAY_F32 ? CLASSAY_SDOT : CLASSAY_DDOT,
                                         (int64_t)x->count, 1, 1, 0};
    double result = 0;
    classay_handle *handle;
    classay_status status = open_device(device, &handle, error);
    if (handle)
        status = classay_dot_host(handle, &problem, x->elements, y->elements, &result, error);
    else if (status == CLASSAY_OK)
        result = classay_ref_dot(&problem, x->elements, y->elements);
    classay_destroy(handle);
    if (status == CLASSAY_OK) /* as a double, so that reading it as either type gives the result */
        puts(format_element(CLASSAY_F64, &result, 0).text);
    return status;
}

int dot_command(char **arguments)
{
    g_autofree char *device = NULL;
    const GOptionEntry options[] = {DEVICE_OPTION(&device), END_OF_OPTIONS};
    g_auto(GStrv) paths = parse_arguments(
        &(usage){"classay dot", "X.npy Y.npy",
                 "Prints the dot product of two float32 or two float64 vectors.", 2, 2, options},
        arguments);
    if (!paths)
        return EXIT_NOT_RUN;

    classay_error error;
    npy_array x = {0};
    npy_array y = {0};
    classay_status status = npy_read(paths[0], &x, &error);
    if (status == CLASSAY_OK)
        status = npy_read(paths[1], &y, &error);
    if (status == CLASSAY_OK)
        status = check_vectors(paths, &x, &y, &error);
    if (status == CLASSAY_OK)
        status = print_dot(device, &x, &y, &error);
    g_free(x.elements);
    g_free(y.elements);
    return exit_status_of(status, &error);
}
