/* The main function of a program that holds several scenarios. Usage: program [fixed] SCENARIO */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_fixed;

struct Scenario { const char *name; void (*run)(); };
#define SCENARIO(name) {#name, name}

template <int count> static int run_scenario(int argc, char **argv, const Scenario (&scenarios)[count])
{
    is_fixed = argc == 3;
    for (const Scenario &scenario : scenarios) {
        if (!strcmp(scenario.name, argv[argc - 1])) {
            scenario.run();
            return 0;
        }
    }
    return 2;
}
