// WebAssembly as one of OpenBLAS's processors, in place of what its build would detect.
#pragma once

#define OS_EMBEDDED 1
#define C_CLANG 1
#define __32BIT__ 1
#define HAVE_C11 1
#define BUNDERSCORE _
#define NEEDBUNDERSCORE 1

// There is one thread.
#define MB
#define WMB
#define YIELDING
#define GEMM_MULTITHREAD_THRESHOLD 4
#define blas_quickdivide(x, y) ((x) / (y))

// The tile that a kernel keeps in registers: two vectors by four columns, or two complex numbers by two.
#define SGEMM_DEFAULT_UNROLL_M 8
#define SGEMM_DEFAULT_UNROLL_N 4
#define DGEMM_DEFAULT_UNROLL_M 4
#define DGEMM_DEFAULT_UNROLL_N 4
#define CGEMM_DEFAULT_UNROLL_M 2
#define CGEMM_DEFAULT_UNROLL_N 2
#define ZGEMM_DEFAULT_UNROLL_M 2
#define ZGEMM_DEFAULT_UNROLL_N 2

// A product is packed in blocks of P by Q and Q by R. They are small, since the buffer counts against the memory limit.
#define SGEMM_DEFAULT_P 256
#define SGEMM_DEFAULT_Q 256
#define SGEMM_DEFAULT_R 1024
#define DGEMM_DEFAULT_P 128
#define DGEMM_DEFAULT_Q 256
#define DGEMM_DEFAULT_R 512
#define CGEMM_DEFAULT_P 128
#define CGEMM_DEFAULT_Q 128
#define CGEMM_DEFAULT_R 1024
#define ZGEMM_DEFAULT_P 64
#define ZGEMM_DEFAULT_Q 128
#define ZGEMM_DEFAULT_R 512
#define GEMM_DEFAULT_OFFSET_A 0
#define GEMM_DEFAULT_OFFSET_B 0
#define GEMM_DEFAULT_ALIGN 0xfffUL
#define SYMV_P 16

// It holds both blocks, or two vectors as long as the side of the largest matrix that fits in memory.
#define BUFFER_SIZE (3 << 19)

// For the routines whose vectors can be longer than that.
void *blas_vector_alloc(unsigned long long bytes);
