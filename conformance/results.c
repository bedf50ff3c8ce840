#include "results.h"

#include "case_id.h"
#include "files.h"
#include "text.h"

void set_text_field(json_t *object, const char *key, const char *text)
{
    g_autofree char *safe = text ? printable(text) : NULL;
    if (safe)
        json_object_set_new(object, key, json_string(safe));
}

const char *text_field(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t integer_field(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double real_field(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

json_t *device_as_json(const classay_device *device, size_t index)
{
    if (!device)
        return json_pack("{ss ss ss}", "name", "ref", "type", "ref", "driver", "plain C");
    json_t *object = json_pack("{sI}", "index", (json_int_t)index);
    set_text_field(object, "name", device->name);
    set_text_field(object, "type",
                   device->type & CL_DEVICE_TYPE_GPU   ? "gpu"
                   : device->type & CL_DEVICE_TYPE_CPU ? "cpu"
                                                       : "other");
    set_text_field(object, "vendor", device->vendor);
    set_text_field(object, "platform", device->platform_name);
    set_text_field(object, "driver", device->driver);
    set_text_field(object, "opencl", device->version);
    json_object_update_new(
        object,
        json_pack("{sI sI sI sI sI sb sb sb}", "compute_units", (json_int_t)device->compute_units,
                  "max_group_size", (json_int_t)device->max_group_size, "local_bytes",
                  (json_int_t)device->local_bytes, "global_bytes", (json_int_t)device->global_bytes,
                  "max_buffer_bytes", (json_int_t)device->max_buffer_bytes, "has_fp64",
                  device->has_fp64, "keeps_subnormals", device->keeps_subnormals, "divides_exactly",
                  device->divides_exactly));
    return object;
}

case_status status_named(const char *name)
{
    return index_of_name(name, status_names);
}

case_status record_status(const json_t *record)
{
    return status_named(text_field(record, "status"));
}

const char *record_observed(const json_t *record)
{
    const case_status status = record_status(record);
    return status == XPASS ? "pass" : text_field(record, status == XFAIL ? "seen" : "status");
}

void make_printable(json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        make_printable(member);
    for (size_t i = 0; i < json_array_size(value); i++)
        make_printable(json_array_get(value, i));
    g_autofree char *safe = json_is_string(value) ? printable(json_string_value(value)) : NULL;
    if (safe)
        json_string_set(value, safe);
}

classay_status check_case_records(const json_t *cases, const char *path, classay_error *error)
{
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        if (!*text_field(record, "id") || record_status(record) == STATUS_COUNT)
            return CLASSAY_FAIL(
                error, CLASSAY_BAD_FILE,
                "%s: case %zu lacks an id or a known status: it has \"%.80s\" and \"%.20s\"", path,
                i, text_field(record, "id"), text_field(record, "status"));
    }
    return CLASSAY_OK;
}

/* One that was taken for 0 could make a cut-off run pass, or two seeds merge. */
static classay_status check_numbers(const json_t *results, const char *path, classay_error *error)
{
    static const struct {
        const char *key;
        json_int_t most;
    } numbers[] = {{"seed", INT64_MAX},
                   {"planned", UINT32_MAX},
                   {"planned_in_all_shards", UINT32_MAX},
                   {"worse", UINT32_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const json_t *given = json_object_get(results, numbers[i].key);
        const json_int_t value = json_integer_value(given);
        if (given && (!json_is_integer(given) || value < 0 || value > numbers[i].most))
            return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                                "%s: \"%s\" must be an integer from 0 to %lld, with no quotes, "
                                "point or exponent",
                                path, numbers[i].key, numbers[i].most);
    }
    return CLASSAY_OK;
}

classay_status results_parse(const char *text, const char *path, json_t **results,
                             classay_error *error)
{
    const classay_status status = parse_json(text, path, results, error);
    if (status != CLASSAY_OK)
        return status;
    make_printable(*results);
    const json_t *cases = json_object_get(*results, "cases");
    const json_int_t version = integer_field(*results, "format_version");
    if (!json_is_array(cases) || version < 1)
        return CLASSAY_FAIL(
            error, CLASSAY_BAD_FILE,
            "%s is not a results file: it needs an integer format_version and a list of cases",
            path);
    if (version > RESULTS_FORMAT_VERSION)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s has format %lld and needs a later classay",
                            path, version);
    const classay_status counted = check_numbers(*results, path, error);
    return counted == CLASSAY_OK ? check_case_records(cases, path, error) : counted;
}

classay_status results_read(const char *path, json_t **results, classay_error *error)
{
    g_autofree char *text = NULL;
    const classay_status status = read_text_file(path, &text, error);
    return status == CLASSAY_OK ? results_parse(text, path, results, error) : status;
}

status_counts results_count(const json_t *results)
{
    status_counts counts = {0};
    FOR_EACH_IN (results, "cases", record) {
        counts.of[record_status(record)]++;
        counts.all++;
        counts.failures += is_failure(record_status(record));
        counts.judged += record_status(record) != SKIP;
    }
    return counts;
}

json_t *results_by_algorithm(const json_t *results)
{
    json_t *parts = json_object();
    FOR_EACH_IN (results, "cases", record) {
        g_autofree char *name = case_algorithm(text_field(record, "id"));
        if (!json_object_get(parts, name))
            json_object_set_new(
                parts, name,
                json_pack("{ss s[]}", "subject", text_field(results, "subject"), "cases"));
        json_array_append(json_object_get(json_object_get(parts, name), "cases"), record);
    }
    return parts;
}

bool results_are_void(const json_t *results)
{
    const status_counts counts = results_count(results);
    return counts.judged == 0 || (json_int_t)counts.all < integer_field(results, "planned");
}

bool results_have_failed(const json_t *results)
{
    const json_t *worse = json_object_get(results, "worse");
    return worse ? json_integer_value(worse) > 0 : results_count(results).failures > 0;
}
