/* link.h - programs, shared libraries and archives. */
#ifndef BARRACUDA_HOST_LINK_H
#define BARRACUDA_HOST_LINK_H
#include "host/command.h"

typedef struct {
    TextVec flags, library_folders, libraries;
    RuntimeLinkage runtime;
    const char *archiver;
} LinkOptions;

/* The objects and archives that may hold relocatable device code: these, and those that -l names. */
TextVec link_find_static_inputs(Arena *arena, const LinkOptions *options, TextVec objects);

Command link_program_command(Host *host, const LinkOptions *options, TextVec objects, const char *output);
Command link_archive_command(Host *host, const LinkOptions *options, TextVec objects, const char *output);
/* These run those commands, and return the path of a temporary file that is named after `output`. */
const char *link_program(Host *host, const LinkOptions *options, TextVec objects, const char *output);
const char *link_archive(Host *host, const LinkOptions *options, TextVec objects, const char *output);
#endif
