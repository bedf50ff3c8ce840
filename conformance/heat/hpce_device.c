#include "hpce_device.h"

#define PLATFORM_VARIABLE "HPCE_SELECT_PLATFORM"
#define DEVICE_VARIABLE "HPCE_SELECT_DEVICE"

/* Each list ends in NULL. */
typedef struct {
    cl_platform_id platforms[65];
    cl_device_id devices[257];
} listing;

static void list_platforms(listing *found)
{
    clGetPlatformIDs(G_N_ELEMENTS(found->platforms) - 1, found->platforms, NULL);
}

static void list_devices(listing *found, cl_platform_id platform)
{
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, G_N_ELEMENTS(found->devices) - 1, found->devices,
                   NULL);
}

static size_t index_in(const void *const *list, const void *item)
{
    size_t i = 0;
    while (list[i] && list[i] != item)
        i++;
    return i;
}

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

bool hpce_device_is_selected(void)
{
    return is_set(PLATFORM_VARIABLE) || is_set(DEVICE_VARIABLE);
}

static classay_status read_index(const char *variable, const void *const *list, const char *noun,
                                 guint64 *index, classay_error *error)
{
    const char *text = is_set(variable) ? g_getenv(variable) : "0";
    const size_t count = index_in(list, NULL);
    if (count == 0)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "%s is %s, but there is no OpenCL %s",
                            variable, text, noun);
    if (!g_ascii_string_to_unsigned(text, 10, 0, count - 1, index, NULL))
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "%s must be a %s from 0 to %zu, not \"%s\"",
                            variable, noun, count - 1, text);
    return CLASSAY_OK;
}

classay_status hpce_selected_device(classay_device *device, classay_error *error)
{
    listing found = {0};
    guint64 index = 0;
    list_platforms(&found);
    classay_status status = read_index(PLATFORM_VARIABLE, (const void *const *)found.platforms,
                                       "platform", &index, error);
    if (status != CLASSAY_OK)
        return status;
    list_devices(&found, found.platforms[index]);
    status =
        read_index(DEVICE_VARIABLE, (const void *const *)found.devices, "device", &index, error);
    return status == CLASSAY_OK ? classay_describe_device(found.devices[index], device, error)
                                : status;
}

static char **set_index(char **environment, const char *variable, size_t index)
{
    char digits[24];
    g_snprintf(digits, sizeof digits, "%zu", index);
    return g_environ_setenv(environment, variable, digits, TRUE);
}

char **hpce_select_device(char **environment, const classay_device *device)
{
    listing found = {0};
    list_platforms(&found);
    list_devices(&found, device->platform);
    environment = set_index(environment, PLATFORM_VARIABLE,
                            index_in((const void *const *)found.platforms, device->platform));
    return set_index(environment, DEVICE_VARIABLE,
                     index_in((const void *const *)found.devices, device->id));
}
