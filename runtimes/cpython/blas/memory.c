// OpenBLAS's work buffers. Its own allocator maps tens of megabytes for each thread, and keeps them.

#include <stdint.h>
#include <stdlib.h>

#include "config.h"

// The routines put each vector in the buffer on a page of its own.
#define PADDING (4 * 4096)

void *blas_memory_alloc(int) {
    return malloc(BUFFER_SIZE);
}

void *blas_vector_alloc(unsigned long long bytes) {
    return malloc(bytes < SIZE_MAX - PADDING ? bytes + PADDING : SIZE_MAX);
}

void blas_memory_free(void *buffer) {
    free(buffer);
}
