#include "cli.h"

#include "driver_cache.h"
#include "files.h"
#include "report/report.h"

static void print_device(FILE *file, const classay_device *device, const json_t *described,
                         size_t index, bool is_default)
{
    fprintf(file, "%zu%s %s\n", index, is_default ? "*" : " ", text_field(described, "name"));
    fprintf(file, "   %s; %s %s; %s\n", text_field(described, "type"),
            text_field(described, "platform"), text_field(described, "driver"),
            text_field(described, "opencl"));
    fprintf(file, "   %u compute units, %.1f GiB, %.0f KiB local; %s, %s subnormals, %s division\n",
            device->compute_units, (double)device->global_bytes / (1 << 30),
            (double)device->local_bytes / (1 << 10), device->has_fp64 ? "fp64" : "no fp64",
            device->keeps_subnormals ? "keeps" : "flushes",
            device->divides_exactly ? "exact" : "inexact");
}

int devices_command(char **arguments)
{
    g_autofree char *json_path = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("json", &json_path, "Also write the list as JSON", "FILE"), END_OF_OPTIONS};
    g_auto(GStrv) operands = parse_arguments(
        &(usage){"classay devices", "", "Lists the OpenCL devices. A star marks the default.",
                 .options = options},
        arguments);
    if (!operands)
        return EXIT_NOT_RUN;

    classay_error error;
    classay_device *devices;
    size_t count;
    provide_driver_cache();
    classay_status status = classay_list_devices(&devices, &count, &error);
    chosen_device chosen;
    const bool has_default =
        status == CLASSAY_OK && choose_device(NULL, &chosen, &error) == CLASSAY_OK;
    if (status == CLASSAY_OK && !has_default)
        complain(0, "note: CLASSAY_DEVICE chooses none of these");
    output_file json = {0};
    if (status == CLASSAY_OK && json_path)
        status = output_open(&json, json_path, &error);

    json_auto_t *list = json_array();
    for (size_t i = 0; i < count && status == CLASSAY_OK; i++) {
        const bool is_default = has_default && !chosen.is_oracle && chosen.index == i;
        json_t *described = device_as_json(&devices[i], i);
        json_object_set_new(described, "default", json_boolean(is_default));
        json_array_append_new(list, described);
        print_device(json.is_stdout ? stderr : stdout, &devices[i], described, i, is_default);
    }
    if (json.stream) {
        json_auto_t *document =
            json_pack("{si sO}", "format_version", RESULTS_FORMAT_VERSION, "devices", list);
        write_json(json.stream, document);
        status = output_publish(&json, &error);
    }
    output_clear(&json);
    free(devices);
    return exit_status_of(status, &error);
}
