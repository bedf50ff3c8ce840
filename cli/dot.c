#include "cli.h"

#include "npy.h"
#include "text.h"

#include <inttypes.h>

static classay_status check_vectors(char **paths, const npy_array *x, const npy_array *y,
                                    classay_error *error)
{
    if (!classay_type_is_real(x->type) || x->type != y->type || x->is_complex != y->is_complex)
        return CLASSAY_FAIL(
            error, CLASSAY_BAD_FILE,
            "%s is %s and %s is %s; both must have the same real or complex floating type",
            paths[0], npy_type_name(x), paths[1], npy_type_name(y));
    if (x->count != y->count)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "the lengths differ: %s has %" PRIu64 " elements and %s has %" PRIu64,
                            paths[0], x->count, paths[1], y->count);
    return CLASSAY_OK;
}

static classay_dot_routine routine_for(const npy_array *x, bool conjugates)
{
    if (x->type == CLASSAY_F32)
        return !x->is_complex ? CLASSAY_SDOT : conjugates ? CLASSAY_CDOTC : CLASSAY_CDOTU;
    return !x->is_complex ? CLASSAY_DDOT : conjugates ? CLASSAY_ZDOTC : CLASSAY_ZDOTU;
}

static classay_status print_dot(const char *device, bool conjugates, const npy_array *x,
                                const npy_array *y, classay_error *error)
{
    const classay_dot_problem problem = {routine_for(x, conjugates), (int64_t)x->count, 1, 1, 0};
    double result[2] = {0};
    classay_handle *handle;
    classay_status status = open_device(device, &handle, error);
    if (handle) {
        status = classay_dot_host(handle, &problem, x->elements, y->elements, result, error);
    } else if (status == CLASSAY_OK) {
        result[0] = classay_ref_dot(&problem, x->elements, y->elements);
        result[1] = classay_ref_dot_imaginary(&problem, x->elements, y->elements);
    }
    classay_destroy(handle);

    /* As doubles, so that reading them as either type gives the result. */
    const number_text real = format_element(CLASSAY_F64, result, 0);
    const number_text imaginary = format_element(CLASSAY_F64, result, 1);
    if (status == CLASSAY_OK && x->is_complex)
        printf("%s%s%sj\n", real.text, *imaginary.text == '-' ? "" : "+", imaginary.text);
    else if (status == CLASSAY_OK)
        puts(real.text);
    return status;
}

int dot_command(char **arguments)
{
    g_autofree char *device = NULL;
    gboolean conjugates = FALSE;
    const GOptionEntry options[] = {
        FLAG_OPTION("conjugate", &conjugates, "Conjugate X, as numpy.vdot does"),
        DEVICE_OPTION(&device), END_OF_OPTIONS};
    g_auto(GStrv) paths = parse_arguments(
        &(usage){"classay dot", "X.npy Y.npy",
                 "Prints the dot product of two real or two complex vectors.", 2, 2, options},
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
        status = print_dot(device, conjugates, &x, &y, &error);
    g_free(x.elements);
    g_free(y.elements);
    return exit_status_of(status, &error);
}
