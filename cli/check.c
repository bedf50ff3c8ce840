#include "run.h"

int check_command(char **arguments)
{
    const run_kind kind = {
        .name = "classay check",
        .summary =
            "Judges a subject against the oracles: the built-in kernels, a plug-in or a program.",
    };
    return run_command(&kind, arguments);
}
