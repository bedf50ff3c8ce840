/* The coursework's programs choose their device by two indices in the environment. */
#ifndef CLASSAY_HPCE_DEVICE_H
#define CLASSAY_HPCE_DEVICE_H

#include <classay/device.h>

#include <glib.h>

bool hpce_device_is_selected(void);

/* If only one of the variables is set, the other counts as 0. */
classay_status hpce_selected_device(classay_device *device, classay_error *error);

/* Takes an environment as g_get_environ gives it, and returns one that selects the device. */
char **hpce_select_device(char **environment, const classay_device *device);

#endif
