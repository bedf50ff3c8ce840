#include <classay/device.h>

#include <CL/cl_ext.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES_PER_PLATFORM = 256 };

#define QUERY(name, place)            \
    {                                 \
        name, sizeof(place), &(place) \
    }

classay_status classay_describe_device(cl_device_id id, classay_device *device,
                                       classay_error *error)
{
    *device = (classay_device){.id = id};
    cl_device_fp_config f32 = 0;
    cl_device_fp_config f64 = 0;
    cl_bool unified = 0;
    cl_bool little_endian = 0;
    size_t item_limits[16] = {0};
    const struct {
        cl_device_info name;
        size_t size;
        void *place;
    } queries[] = {
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &device->platform},
        QUERY(CL_DEVICE_TYPE, device->type),
        QUERY(CL_DEVICE_NAME, device->name),
        QUERY(CL_DEVICE_VENDOR, device->vendor),
        QUERY(CL_DEVICE_VERSION, device->version),
        QUERY(CL_DRIVER_VERSION, device->driver),
        QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units),
        QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, device->clock_mhz),
        QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, device->vector_lanes),
        QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size),
        QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_limits),
        QUERY(CL_DEVICE_LOCAL_MEM_SIZE, device->local_bytes),
        QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, device->global_bytes),
        QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_buffer_bytes),
        QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, unified),
        QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian),
        QUERY(CL_DEVICE_SINGLE_FP_CONFIG, f32),
        QUERY(CL_DEVICE_DOUBLE_FP_CONFIG, f64),
    };
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < sizeof queries / sizeof *queries && code == CL_SUCCESS; i++)
        code = clGetDeviceInfo(id, queries[i].name, queries[i].size, queries[i].place, NULL);
    if (code == CL_SUCCESS)
        code = clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof device->platform_name,
                                 device->platform_name, NULL);

    if (item_limits[0] < device->max_group_size)
        device->max_group_size = item_limits[0];
    device->shares_host_memory = unified;
    device->is_little_endian = little_endian;
    device->has_fp64 = f64 != 0;
    device->keeps_subnormals = f32 & CL_FP_DENORM;
    device->divides_exactly = f32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->has_fma = f32 & CL_FP_FMA;
    return classay_check_opencl(code, "describing the device", error);
}

/* Khronos's loader cuts OCL_ICD_FILENAMES at each ":" in place, after which a child process would
 * see only the first driver. The cuts are mended here. */
static cl_int list_platforms(cl_platform_id *platforms, cl_uint *count)
{
    char *drivers = getenv("OCL_ICD_FILENAMES");
    const size_t length = drivers ? strlen(drivers) : 0;
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, count);
    for (size_t i = 0; i < length; i++)
        if (drivers[i] == '\0')
            drivers[i] = ':';
    return code;
}

static classay_status add_devices(cl_platform_id platform, classay_device **devices, size_t *count,
                                  classay_error *error)
{
    cl_device_id ids[MAX_DEVICES_PER_PLATFORM];
    cl_uint found = 0;
    const cl_int code =
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES_PER_PLATFORM, ids, &found);
    if (code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND)
        return classay_check_opencl(code, "listing a platform's devices", error);
    if (code != CL_SUCCESS || found == 0)
        return CLASSAY_OK;
    classay_device *grown = realloc(*devices, (*count + found) * sizeof *grown);
    if (!grown)
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for the list of devices");
    *devices = grown;
    classay_status status = CLASSAY_OK;
    for (cl_uint d = 0; d < found && d < MAX_DEVICES_PER_PLATFORM; d++) {
        if (classay_describe_device(ids[d], &grown[*count], error) == CLASSAY_OK)
            ++*count;
        else
            status = CLASSAY_OPENCL_ERROR;
    }
    return status;
}

classay_status classay_list_devices(classay_device **devices, size_t *count, classay_error *error)
{
    *devices = NULL;
    *count = 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    const cl_int code = list_platforms(platforms, &platform_count);
    if (code != CL_SUCCESS && code != CL_PLATFORM_NOT_FOUND_KHR)
        return classay_check_opencl(code, "listing the OpenCL platforms", error);

    /* One broken or empty platform must not hide the devices of the others. */
    classay_status status = CLASSAY_OK;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS && status != CLASSAY_OUT_OF_MEMORY;
         p++) {
        const classay_status added = add_devices(platforms[p], devices, count, error);
        if (added != CLASSAY_OK)
            status = added;
    }
    if (*count > 0 && status != CLASSAY_OUT_OF_MEMORY)
        return CLASSAY_OK;
    free(*devices);
    *devices = NULL;
    *count = 0;
    if (status != CLASSAY_OK)
        return status;
    return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                        "no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to "
                        "run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd)%s",
                        platform_count > 0
                            ? ". A driver is installed but offers none, as PoCL does if it cannot "
                              "write to $XDG_CACHE_HOME or ~/.cache"
                            : "");
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

/* A discrete GPU beats an integrated one, which beats the rest; then the faster wins. */
static bool is_better(const classay_device *a, const classay_device *b)
{
    const int rank_a = a->type & CL_DEVICE_TYPE_GPU ? 2 - a->shares_host_memory : 0;
    const int rank_b = b->type & CL_DEVICE_TYPE_GPU ? 2 - b->shares_host_memory : 0;
    if (rank_a != rank_b)
        return rank_a > rank_b;
    return (cl_ulong)a->compute_units * a->clock_mhz > (cl_ulong)b->compute_units * b->clock_mhz;
}

classay_status classay_choose_device(const classay_device *devices, size_t count,
                                     const char *choice, size_t *index, classay_error *error)
{
    if (!choice)
        choice = "";
    const size_t length = strlen(choice);
    if (length > 0 && length <= 2 && strspn(choice, "0123456789") == length) {
        *index = strtoul(choice, NULL, 10);
        return *index < count
                   ? CLASSAY_OK
                   : CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                                  "there is no device %s: the last is %zu", choice, count - 1);
    }

    const cl_device_type type = length == 0                  ? CL_DEVICE_TYPE_ALL
                                : strcmp(choice, "gpu") == 0 ? CL_DEVICE_TYPE_GPU
                                : strcmp(choice, "cpu") == 0 ? CL_DEVICE_TYPE_CPU
                                                             : 0;
    const classay_device *best = NULL;
    for (const classay_device *device = devices; device < devices + count; device++) {
        const bool matches = type ? (device->type & type) != 0
                                  : contains_in_any_case(device->name, choice) ||
                                        contains_in_any_case(device->platform_name, choice);
        if (!matches)
            continue;
        if (!type && best &&
            (best->platform != device->platform || strcmp(best->name, device->name) != 0))
            return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                                "\"%s\" matches both device %td (%s) and device %td (%s)", choice,
                                best - devices, best->name, device - devices, device->name);
        if (!best || is_better(device, best))
            best = device;
    }
    if (!best)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "no OpenCL device matches \"%s\"", choice);
    *index = (size_t)(best - devices);
    return CLASSAY_OK;
}
