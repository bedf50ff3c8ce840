#include <classay/device.h>

#define NAMED(code) [-(code)] = #code

static const char *const code_names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),       NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE), NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),       NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_BUILD_PROGRAM_FAILURE),  NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),          NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),        NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),  NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BUILD_OPTIONS),  NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),      NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE), NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),          NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
};

classay_status classay_check_opencl(cl_int code, const char *action, classay_error *error)
{
    if (code == CL_SUCCESS)
        return CLASSAY_OK;
    const int known = sizeof code_names / sizeof *code_names;
    const char *name = code < 0 && code > -known ? code_names[-code] : NULL;
    return CLASSAY_FAIL(error, CLASSAY_OPENCL_ERROR, "%s failed with %s (%d)", action,
                        name ? name : "an OpenCL error", code);
}
