/* link.h - programs, shared libraries and archives. Each function returns the path of a temporary file. */
#ifndef BARRACUDA_HOST_LINK_H
#define BARRACUDA_HOST_LINK_H
#include "host/host.h"

typedef struct {
    TextVec flags, library_folders, libraries;
    RuntimeLinkage runtime;
} LinkOptions;

/* The objects and archives that may hold relocatable device code: these, and those that -l names. */
TextVec link_find_static_inputs(Arena *arena, const LinkOptions *options, TextVec objects);
const char *link_program(Host *host, const LinkOptions *options, TextVec objects, const char *output);
const char *link_archive(Host *host, TextVec objects, const char *output);
#endif
