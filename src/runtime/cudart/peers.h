/* peers.h - access between devices. */
#ifndef BARRACUDA_CUDART_PEERS_H
#define BARRACUDA_CUDART_PEERS_H
#include "runtime/cudart/context.h"

/* Lets a device use all of the owner's memory. That is more than CUDA gives when it shares one pool, and never less. */
cudaError_t peers_grant(Context *owner, int visitor);
#endif
