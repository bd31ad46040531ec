/* cccl.h - finding NVIDIA's Thrust, CUB and libcu++ (together, CCCL) on this machine. docs/cccl.md lists the places. */
#ifndef BARRACUDA_HOST_CCCL_H
#define BARRACUDA_HOST_CCCL_H
#include "front/pp/pp.h"

/* Below our headers: the small CUB and cuda/std that serve where there is no CCCL. */
#define CCCL_SMALL_FOLDER "barracuda/small"
#define CCCL_INSTALL_COMMAND "conda install -c conda-forge cccl"

typedef struct {
    const char *place;   /* where it is; NULL if the small headers serve */
    TextVec folders;     /* what the host compiler must be given, to see it and nothing that lies beside it */
    const char *problem; /* if set, why no file may use it */
} Cccl;

/* The folders are the user's, from -I and -isystem, and our own. */
Cccl cccl_find(Arena *arena, TextVec include_folders, TextVec system_folders, const char *own_headers);
/* Such as "2.8.5", or NULL. */
const char *cccl_version(Arena *arena, const Cccl *cccl);
#endif
