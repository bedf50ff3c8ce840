/* Finding OpenCL devices and what they can do. */
#ifndef CLASSAY_DEVICE_H
#define CLASSAY_DEVICE_H

#include <classay/status.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <stdbool.h>

CLASSAY_BEGIN_API

typedef struct {
    cl_device_id id;
    cl_platform_id platform;
    cl_device_type type;
    char name[256], vendor[256], version[256], driver[256], platform_name[256];
    cl_uint compute_units, clock_mhz;
    cl_uint vector_lanes; /* of f32, in one work-item's native instructions */
    size_t max_group_size;
    cl_ulong local_bytes, global_bytes, max_buffer_bytes;
    bool shares_host_memory, is_little_endian, has_fp64;
    bool keeps_subnormals, divides_exactly, has_fma; /* these three describe f32 */
} classay_device;

classay_status classay_describe_device(cl_device_id id, classay_device *device,
                                       classay_error *error);

/* Lists the devices of every platform in an array for free(). Finding none is an error. */
classay_status classay_list_devices(classay_device **devices, size_t *count, classay_error *error);

/* `choice` is "gpu", "cpu", an index of up to two digits, or part of a device's or platform's name
 * in any case. NULL or "" chooses the best GPU, or failing that the best other device. */
classay_status classay_choose_device(const classay_device *devices, size_t count,
                                     const char *choice, size_t *index, classay_error *error);

/* Makes a queue in a context of its own. classay_release_queue releases both, and accepts NULL. */
classay_status classay_create_queue(const classay_device *device,
                                    cl_command_queue_properties properties, cl_command_queue *queue,
                                    classay_error *error);
void classay_release_queue(cl_command_queue queue);

/* Turns an OpenCL return code into a status, and a message that names `action` and the code. */
classay_status classay_check_opencl(cl_int code, const char *action, classay_error *error);

CLASSAY_END_API

#endif
