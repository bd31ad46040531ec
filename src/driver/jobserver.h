/* jobserver.h - make's count of free processors. Under `make -j4`, a pipe starts with three bytes in it. A program has
 * one processor by right, takes a byte for each further one, and puts the byte back when it is done. */
#ifndef BARRACUDA_DRIVER_JOBSERVER_H
#define BARRACUDA_DRIVER_JOBSERVER_H
#include <stdbool.h>

typedef struct {
    bool is_in_force; /* make limits the number of jobs */
    int pipe;         /* -1 if make has not shared it, as for a recipe that lacks a `+` */
} Jobserver;

/* `flags` is the value of MAKEFLAGS, or NULL. */
Jobserver jobserver_open(const char *flags);
/* Never waits. Returns whether another processor may be used; `token` must then be given back. */
bool jobserver_take(const Jobserver *server, char *token);
void jobserver_give_back(const Jobserver *server, char token);
void jobserver_close(const Jobserver *server);
#endif
