/* cuda_pipeline.h - only the primitives; the pipeline classes are not provided. */
#pragma once
#include <cuda_pipeline_primitives.h>
