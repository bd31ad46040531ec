/* MAKEFLAGS names the pipe as `--jobserver-auth=fifo:PATH` or, before make 4.4, as `--jobserver-auth=READ,WRITE`. */
#include "driver/jobserver.h"
#include "base/base.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What follows the last `option`, which overrides any before it; or NULL. */
static const char *last_value(const char *flags, const char *option)
{
    const char *value = NULL;
    while ((flags = strstr(flags, option)))
        value = flags += strlen(option);
    return value;
}

/* make closes the descriptors for most recipes, and their numbers may then belong to other files. */
static bool are_one_pipe(int reader, int writer)
{
    struct stat in, out;
    return !fstat(reader, &in) && !fstat(writer, &out) && S_ISFIFO(in.st_mode) && in.st_ino == out.st_ino;
}

/* Even an inherited pipe is opened anew, since O_NONBLOCK on make's own descriptor would change it for every job. */
static int open_pipe(const char *name)
{
    static const char fifo[] = "fifo:";
    char path[PATH_MAX], *comma;
    int reader = (int)strtol(name, &comma, 10);
    if (!strncmp(name, fifo, strlen(fifo)))
        snprintf(path, sizeof path, "%.*s", (int)strcspn(name + strlen(fifo), " "), name + strlen(fifo));
    else if (*comma == ',' && are_one_pipe(reader, (int)strtol(comma + 1, NULL, 10)))
        snprintf(path, sizeof path, "/proc/self/fd/%d", reader);
    else
        return -1;
    struct stat status;
    return !stat(path, &status) && S_ISFIFO(status.st_mode) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

Jobserver jobserver_open(const char *flags)
{
    flags = flags ? flags : "";
    const char *name = last_value(flags, "--jobserver-auth="), *jobs = last_value(flags, " -j");
    if (name)
        return (Jobserver){true, open_pipe(name)};
    /* With a single job there is no pipe. */
    return (Jobserver){jobs && strtol(jobs, NULL, 10) == 1, -1};
}

bool jobserver_take(const Jobserver *server, char *token)
{
    return !server->is_in_force || (server->pipe >= 0 && read(server->pipe, token, 1) == 1);
}

void jobserver_give_back(const Jobserver *server, char token)
{
    if (server->is_in_force && write(server->pipe, &token, 1) != 1)
        internal_error("make's jobserver does not take its token back");
}

void jobserver_close(const Jobserver *server)
{
    if (server->pipe >= 0)
        close(server->pipe);
}
