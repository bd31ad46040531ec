// Loads two builds of plugin.cu as Python would, each with its symbols to itself.
#include <cassert>
#include <cstdlib>
#include <dirent.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

struct Plugin {
    void *library;
    int *(*make)(int);
    int (*twice)(int *);

    explicit Plugin(const char *path) : library(dlopen(path, RTLD_NOW | RTLD_LOCAL))
    {
        assert(library);
        make = (int *(*)(int))dlsym(library, "make");
        twice = (int (*)(int *))dlsym(library, "twice");
    }
};

static int thread_count()
{
    int count = -2;
    DIR *threads = opendir("/proc/self/task");
    while (readdir(threads))
        count++;
    closedir(threads);
    return count;
}

static void a_child_gets_an_error(const Plugin &plugin, int *number)
{
    const int initialization_error = 3;
    int status = -1;
    if (!fork())
        exit(plugin.twice(number) != -initialization_error);
    wait(&status);
    assert(status == 0);
}

int main(int, char **paths)
{
    for (int round = 0; round < 3; round++) {
        Plugin first(paths[1]), second(paths[2]);
        int *number = first.make(21);
        assert(second.twice(number) == 42 && first.twice(number) == 84);
        a_child_gets_an_error(second, number);
        dlclose(first.library);
        assert(second.twice(number) == 168);
        dlclose(second.library);
        assert(!dlopen(paths[1], RTLD_NOW | RTLD_NOLOAD));
        while (thread_count() > 1) // one that has been joined is still listed for a moment
            usleep(1000);
    }
}
