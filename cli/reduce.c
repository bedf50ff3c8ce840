#include "cli.h"

#include "files.h"
#include "large_array.h"
#include "npy.h"

#include <inttypes.h>

enum { KEYS, VALUES };

static classay_status read_inputs(char **paths, npy_array in[2], classay_error *error)
{
    classay_status status = npy_read(paths[KEYS], &in[KEYS], error);
    if (status == CLASSAY_OK)
        status = npy_read(paths[VALUES], &in[VALUES], error);
    if (status != CLASSAY_OK)
        return status;
    if (classay_type_is_real(in[KEYS].type))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s is %s, and keys must be integers",
                            paths[KEYS], npy_type_name(&in[KEYS]));
    if (in[VALUES].is_complex)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s is %s, and values must be integers or reals", paths[VALUES],
                            npy_type_name(&in[VALUES]));
    if (in[KEYS].count != in[VALUES].count)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "the lengths differ: %s has %" PRIu64 " keys and %s has %" PRIu64
                            " values",
                            paths[KEYS], in[KEYS].count, paths[VALUES], in[VALUES].count);
    return CLASSAY_OK;
}

static classay_status compute(const char *device, classay_reduce_op op, const char *source,
                              const npy_array in[2], npy_array out[2], classay_error *error)
{
    const classay_reduce_problem problem = {in[KEYS].type, in[VALUES].type,
                                            source ? CLASSAY_CUSTOM : op, in[KEYS].count,
                                            &(classay_reduce_operator){source, NULL}};
    for (size_t i = 0; i < 2; i++) {
        out[i].type = in[i].type;
        out[i].elements = try_large_array(problem.n, classay_type_size(in[i].type));
        if (!out[i].elements)
            return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for the outputs");
    }
    classay_handle *handle;
    classay_status status = open_device(device, &handle, error);
    if (handle)
        status =
            classay_reduce_host(handle, &problem, in[KEYS].elements, in[VALUES].elements,
                                out[KEYS].elements, out[VALUES].elements, &out[KEYS].count, error);
    else if (status == CLASSAY_OK && source)
        status = CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "--op-source needs an OpenCL device");
    else if (status == CLASSAY_OK)
        out[KEYS].count = classay_ref_reduce(&problem, in[KEYS].elements, in[VALUES].elements,
                                             out[KEYS].elements, out[VALUES].elements);
    out[VALUES].count = out[KEYS].count;
    classay_destroy(handle);
    return status;
}

/* Neither file is replaced until both are written. */
static classay_status write_outputs(const char *const paths[2], const npy_array out[2],
                                    classay_error *error)
{
    output_file files[2] = {0};
    classay_status status = outputs_open(files, paths, 2, error);
    for (size_t i = 0; i < 2 && status == CLASSAY_OK; i++) {
        npy_write(files[i].stream, &out[i]);
        status = output_close(&files[i], error);
    }
    for (size_t i = 0; i < 2; i++) {
        if (status == CLASSAY_OK)
            status = output_publish(&files[i], error);
        output_clear(&files[i]);
    }
    return status;
}

int reduce_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *op_name = NULL;
    g_autofree char *source_path = NULL;
    g_autofree char *out_keys = NULL;
    g_autofree char *out_values = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("op", &op_name, "sum (the default), min, max or first", "OP"),
        TEXT_OPTION("op-source", &source_path, "Your own operator, in OpenCL C", "FILE.cl"),
        TEXT_OPTION("out-keys", &out_keys, "Where the key of each run goes", "FILE.npy"),
        TEXT_OPTION("out-values", &out_values, "Where the value of each run goes", "FILE.npy"),
        DEVICE_OPTION(&device),
        END_OF_OPTIONS};
    g_auto(GStrv) paths = parse_arguments(
        &(usage){"classay reduce", "KEYS.npy VALUES.npy --out-keys FILE.npy --out-values FILE.npy",
                 "Gives one key and one value for each run of adjacent equal keys.", 2, 2, options},
        arguments);
    unsigned op = CLASSAY_SUM;
    if (!paths || !parse_choice("--op", op_name, classay_reduce_op_names, &op))
        return EXIT_NOT_RUN;
    if (!out_keys || !out_values)
        return complain(EXIT_NOT_RUN, "both --out-keys and --out-values are needed");
    if (op_name && source_path)
        return complain(EXIT_NOT_RUN, "--op and --op-source cannot be given together");

    classay_error error;
    npy_array in[2] = {0};
    npy_array out[2] = {0};
    const char *const out_paths[] = {out_keys, out_values};
    classay_status status = read_inputs(paths, in, &error);
    g_autofree char *source = NULL;
    if (status == CLASSAY_OK && source_path)
        status = read_text_file(source_path, &source, &error);
    const char *const in_paths[] = {paths[KEYS], paths[VALUES], source_path, NULL};
    for (const char *const *input = in_paths; *input; input++)
        for (size_t i = 0; i < 2 && status == CLASSAY_OK; i++)
            status = check_not_an_input(out_paths[i], *input, &error);
    if (status == CLASSAY_OK)
        status = compute(device, (classay_reduce_op)op, source, in, out, &error);
    if (status == CLASSAY_OK)
        status = write_outputs(out_paths, out, &error);
    for (size_t i = 0; i < 2; i++) {
        g_free(in[i].elements);
        g_free(out[i].elements);
    }
    return exit_status_of(status, &error);
}
