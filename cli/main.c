#include "heat.h"

#include "file_size_limit.h"

#include <locale.h>
#include <stdio.h>

static const command commands[] = {
    {"devices", devices_command, "list the OpenCL devices"},
    {"check", check_command, "judge an implementation, or the driver under ours"},
    {"bench", bench_command, "time an implementation, and judge what it produced"},
    {"grade", grade_command, "mark students' work in a sandbox"},
    {"report", report_command, "merge, compare or convert results"},
    {"dot", dot_command, "the dot product of two .npy vectors"},
    {"reduce", reduce_command, "reduce .npy values by runs of equal keys"},
    {"heat", heat_command, "make, step or render a heat world"},
    {"equihash", equihash_command, "solve or verify an Equihash puzzle"},
    {NULL, NULL, NULL},
};

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* for GLib's help; numbers stay as "C" has them */
    survive_file_size_limit();
    command_function *tool = argc > 0 ? coursework_tool(argv[0]) : NULL;
    int status = EXIT_SUCCESS;
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        puts("classay " CLASSAY_VERSION);
    else if (tool)
        status = tool(argv);
    else
        status = dispatch("classay", commands, argv);
    return after_flushing(status);
}
