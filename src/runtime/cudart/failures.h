/* failures.h - tells the api check of the launches, copies, fills and frees that fail, and whether the program notices.
 *
 * It has noticed if it asks for the last error, or for this error's name or text, before its next launch, copy or fill.
 */
#ifndef BARRACUDA_CUDART_FAILURES_H
#define BARRACUDA_CUDART_FAILURES_H
#include "barracuda.h"
#include "cuda_runtime_api.h"

/* Ends the call of this name, as context_record does. */
cudaError_t failures_end_call(const char *call, cudaError_t error);
/* The same for a launch with <<< >>>, which has no result. */
void failures_end_launch(const void *stub, const BarracudaLaunch *shape, cudaError_t error);
/* barracuda_last_error says more of this error. */
void failures_note_reason(cudaError_t error);
void failures_notice(cudaError_t error);
#endif
