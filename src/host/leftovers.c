#include "host/leftovers.h"
#include "base/signals.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Global, for the signal handler. The folder is opened early so that emptying it needs no memory. */
static char folder_path[PATH_MAX];
static DIR *folder;
static pid_t children[4]; /* 0 where there is none */

static void remove_folder(void)
{
    if (!folder)
        return;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    rmdir(folder_path);
}

static void stop_children(int signal_number)
{
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i] > 0 && !kill(children[i], signal_number))
            waitpid(children[i], NULL, 0);
}

static void clean_up_at_exit(void)
{
    sigset_t before = signals_hold();
    stop_children(SIGTERM);
    remove_folder();
    if (folder)
        closedir(folder);
    folder = NULL;
    signals_release(&before);
}

const char *leftovers_make_folder(const char *pattern)
{
    sigset_t before = signals_hold();
    errno = ENAMETOOLONG;
    if (snprintf(folder_path, sizeof folder_path, "%s", pattern) < PATH_MAX && mkdtemp(folder_path)) {
        folder = opendir(folder_path);
        if (!folder)
            rmdir(folder_path);
    }
    signals_release(&before);
    return folder ? folder_path : NULL;
}

static pid_t *find_child(pid_t process)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(children) && children[i] != process)
        i++;
    ASSERT(children[i] == process);
    return &children[i];
}

int leftovers_start(char **words, const char *log, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    if (log)
        failure = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t *child = find_child(0);
    if (!failure)
        failure = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    *process = *child = failure ? 0 : *child;
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int leftovers_wait(pid_t process, int *status)
{
    int failure = 0;
    while (!failure && waitpid(process, status, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    *find_child(process) = 0;
    return failure;
}

/* Ends by the same signal, so that a shell or make that started the compiler stops too. */
static void on_signal(int number)
{
    static const char message[] = "barracuda: error: interrupted\n";
    stop_children(number);
    remove_folder();
    if (number != SIGPIPE && write(STDERR_FILENO, message, sizeof message - 1) < 0)
        errno = 0;
    signal(number, SIG_DFL);
    raise(number);
}

/* With a handler, the write that passes `ulimit -f` fails and is reported. */
static void on_file_too_large(int number)
{
    (void)number;
}

void leftovers_watch(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) || action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = numbers[i] == SIGXFSZ ? on_file_too_large : on_signal;
        sigfillset(&action.sa_mask);
        sigaction(numbers[i], &action, NULL);
    }
    atexit(clean_up_at_exit);
}
