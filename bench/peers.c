#include "peers.h"

size_t find_peers(const run_setup *setup, peer peers[MOST_PEERS])
{
    const bool has_device = setup->device;
    const bool has_cuda = has_device && strcmp(setup->device->platform_name, "NVIDIA CUDA") == 0;
    const struct {
        peer which;
        bool is_suitable;
    } all[MOST_PEERS] = {
        {{"classay", "builtin", ALGORITHM_COUNT, NULL}, has_device && setup->plugin},
        {{"OpenBLAS", "openblas", DOT, NULL}, true},
        {{"CLBlast", "clblast", DOT, NULL}, has_device},
        {{"cuBLAS", "cublas", DOT, NULL}, has_cuda},
        {{"Boost.Compute", "boost-compute", REDUCE, NULL}, has_device},
        {{"CUB", "cub", REDUCE, NULL}, has_cuda},
        {{"Thrust", "thrust", REDUCE, NULL}, has_cuda},
    };
    size_t count = 0;
    for (size_t i = 0; i < MOST_PEERS; i++) {
        g_autofree char *path =
            shipped_module(setup, all[i].which.module, strlen(all[i].which.module));
        if (!all[i].is_suitable || !g_file_test(path, G_FILE_TEST_EXISTS) ||
            g_strcmp0(setup->plugin, all[i].which.module) == 0)
            continue;
        run_setup own = *setup;
        own.plugin = all[i].which.module;
        own.program = own.variant = NULL;
        own.expects_silence = false;
        peers[count] = all[i].which;
        peers[count++].cases = runner_new(&own);
    }
    return count;
}
