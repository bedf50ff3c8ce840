// Boost.Compute's reduce_by_key. On a CPU it runs a serial kernel; the variant "parallel" takes the
// path that it keeps for GPUs on any device.
#include "on_queue.h"

#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/function.hpp>
#include <boost/compute/functional.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include <map>
#include <string>
#include <vector>

namespace compute = boost::compute;

namespace
{

constexpr size_t longest_serial_input = 256; // as in Boost.Compute's own choice
bool forces_parallel = false;

struct operands {
    classay_buffer keys, values, out_keys, out_values;
};

// Boost.Compute writes an iterator's offset into its kernels, and compiles them again for each new
// one. Where the device allows, an array is therefore a sub-buffer, which starts at 0.
class sub_buffers
{
    compute::buffer whole;
    std::map<size_t, compute::buffer> from_byte;

  public:
    template <class Element> compute::buffer_iterator<Element> start_of(classay_buffer array)
    {
        if (whole.get() != array.memory) {
            from_byte.clear();
            whole = compute::buffer(array.memory);
        }
        const size_t start = array.offset * sizeof(Element);
        if (!from_byte.contains(start)) {
            const auto bits =
                whole.get_context().get_device().get_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN);
            if (start % (bits / 8) != 0)
                return compute::make_buffer_iterator<Element>(whole, array.offset);
            from_byte[start] =
                whole.create_subbuffer(CL_MEM_READ_WRITE, start, whole.size() - start);
        }
        return compute::make_buffer_iterator<Element>(from_byte[start], 0);
    }
};
std::vector<sub_buffers> kept; // one for each operand

template <class Value> compute::function<Value(Value, Value)> operator_for(classay_reduce_op op)
{
    const std::string type = compute::type_name<Value>();
    const std::string prefix = std::is_floating_point<Value>::value ? "f" : "";
    const std::string name = std::string("classay_") + classay_reduce_op_names[op];
    const std::string body = op == CLASSAY_SUM ? "a + b"
                             : op == CLASSAY_FIRST
                                 ? "a"
                                 : prefix + classay_reduce_op_names[op] + "(a, b)";
    return compute::make_function_from_source<Value(Value, Value)>(
        name, type + " " + name + "(" + type + " a, " + type + " b) { return " + body + "; }");
}

template <class Key, class Value>
size_t reduce_typed(const classay_reduce_problem &problem, const operands &given,
                    compute::command_queue &queue)
{

    const auto keys = kept[0].start_of<Key>(given.keys);
    const auto keys_end = keys + static_cast<ptrdiff_t>(problem.n);
    const auto values = kept[1].start_of<Value>(given.values);
    const auto out_keys = kept[2].start_of<Key>(given.out_keys);
    const auto out_values = kept[3].start_of<Value>(given.out_values);
    const auto function = operator_for<Value>(problem.op);
    if (forces_parallel && problem.n > longest_serial_input)
        return compute::detail::reduce_by_key_on_gpu(keys, keys_end, values, out_keys, out_values,
                                                     function, compute::equal_to<Key>(), queue);
    return compute::reduce_by_key(keys, keys_end, values, out_keys, out_values, function, queue)
               .first.get_index() -
           out_keys.get_index();
}

template <class Key>
size_t reduce_keyed(const classay_reduce_problem &problem, const operands &given,
                    compute::command_queue &queue)
{
    static const decltype(&reduce_typed<Key, int32_t>) by_type[] = {
        reduce_typed<Key, int32_t>,  reduce_typed<Key, uint32_t>, reduce_typed<Key, int64_t>,
        reduce_typed<Key, uint64_t>, reduce_typed<Key, float>,    reduce_typed<Key, double>};
    return by_type[problem.value_type](problem, given, queue);
}

classay_status open_variant(cl_command_queue queue, const char *variant, void **state,
                            classay_error *error)
{
    forces_parallel = std::string(variant) == "parallel";
    if (*variant && !forces_parallel)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "the only variant is \"parallel\"");
    kept.resize(4);
    return keep_queue(queue, variant, state, error);
}

classay_status reduce_read(void *state, const classay_reduce_problem *problem, classay_buffer keys,
                           classay_buffer values, classay_buffer out_keys,
                           classay_buffer out_values, uint64_t *count, const classay_events *events,
                           classay_error *error)
{
    try {
        compute::command_queue queue(static_cast<cl_command_queue>(state));
        if (problem->value_type == CLASSAY_F64 &&
            !queue.get_device().supports_extension("cl_khr_fp64"))
            return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the device has no fp64");
        const operands given = {keys, values, out_keys, out_values};
        *count = classay_type_size(problem->key_type) == 4
                     ? reduce_keyed<uint32_t>(*problem, given, queue)
                     : reduce_keyed<uint64_t>(*problem, given, queue);
        queue.finish();
        return CLASSAY_OK;
    } catch (const std::exception &failure) {
        return CLASSAY_FAIL(error, CLASSAY_OPENCL_ERROR, "Boost.Compute: %s", failure.what());
    }
}

} // namespace

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "Boost.Compute",
    .open = open_variant,
    .close = [](void *) { kept.clear(); },
    .reduce_read = reduce_read,
};
