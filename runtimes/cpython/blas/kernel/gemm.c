// C += alpha * A * B for real matrices, or with TRMMKERNEL, C = alpha * A * B where one of them is triangular.
//
// A comes packed in panels of ROWS rows and B in panels of COLUMNS columns. What is left over of each comes in panels
// of half the size, a quarter, and so on.

#include "vector.h"

// Only what is fused by name may be, or rounding would depend on where the compiler unrolls.
#pragma STDC FP_CONTRACT OFF

#define ROWS (2 * LANES)
#define COLUMNS 4

#ifdef TRMMKERNEL
#define STORE =
#else
#define STORE +=
#endif

// The host checks each result for a NaN, so fusing halves the cost. It makes this instruction fuse on every processor.
#pragma clang attribute push(__attribute__((target("relaxed-simd"))), apply_to = function)
#ifdef DOUBLE
#define MULTIPLY_ADD __builtin_wasm_relaxed_madd_f64x2
#define SPLAT(x) ((vector){x, x})
#else
#define MULTIPLY_ADD __builtin_wasm_relaxed_madd_f32x4
#define SPLAT(x) ((vector){x, x, x, x})
#endif

// The sizes are constants at each call, so the loops over them unroll and the sums stay in registers.
INLINE void tile(int rows, int columns, BLASLONG depth, FLOAT alpha, const FLOAT *a, const FLOAT *b, FLOAT *c,
                 BLASLONG ldc) {
    if (rows >= LANES) {
        vector sums[COLUMNS][ROWS / LANES] = {0};
        // Fuel is counted once for each round.
#pragma clang loop unroll_count(2)
        for (; depth > 0; depth--, a += rows, b += columns) {
            for (int j = 0; j < columns; j++) {
                for (int i = 0; i < rows / LANES; i++) {
                    sums[j][i] = MULTIPLY_ADD(AT(a + i * LANES), SPLAT(b[j]), sums[j][i]);
                }
            }
        }
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < rows / LANES; i++) {
                AT(c + j * ldc + i * LANES) STORE alpha * sums[j][i];
            }
        }
    } else {
        // These are fused too, so that equal rows give equal results wherever they are.
        vector sums[COLUMNS][LANES] = {0};
        for (; depth > 0; depth--, a += rows, b += columns) {
            for (int j = 0; j < columns; j++) {
                for (int i = 0; i < rows; i++) {
                    sums[j][i] = MULTIPLY_ADD(SPLAT(a[i]), SPLAT(b[j]), sums[j][i]);
                }
            }
        }
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < rows; i++) {
                c[j * ldc + i] STORE alpha * sums[j][i][0];
            }
        }
    }
}

typedef struct {
    BLASLONG m, k, ldc, offset;
    FLOAT alpha, *a, *b, *c;
} product;

// The tile at a row and a column of C. It skips the part of a triangular matrix that is zero.
INLINE void multiply(const product *p, BLASLONG row, int rows, BLASLONG column, int columns) {
    BLASLONG start = 0, end = p->k;
#ifdef TRMMKERNEL
#ifdef LEFT
    BLASLONG diagonal = row + p->offset, width = rows;
#else
    BLASLONG diagonal = column - p->offset, width = columns;
#endif
#if defined(LEFT) == defined(TRANSA)
    end = diagonal + width;
#else
    start = diagonal;
#endif
#endif
    tile(rows, columns, end - start, p->alpha, p->a + row * p->k + start * rows, p->b + column * p->k + start * columns,
         p->c + column * p->ldc + row, p->ldc);
}

INLINE void multiply_panel(const product *p, BLASLONG column, int columns) {
    BLASLONG row = 0;
    for (; row + ROWS <= p->m; row += ROWS) {
        multiply(p, row, ROWS, column, columns);
    }
    if (ROWS > 4 && p->m & 4) {
        multiply(p, row, 4, column, columns);
        row += 4;
    }
    if (p->m & 2) {
        multiply(p, row, 2, column, columns);
        row += 2;
    }
    if (p->m & 1) {
        multiply(p, row, 1, column, columns);
    }
}

#ifdef TRMMKERNEL
int CNAME(BLASLONG m, BLASLONG n, BLASLONG k, FLOAT alpha, FLOAT *a, FLOAT *b, FLOAT *c, BLASLONG ldc,
          BLASLONG offset) {
#else
int CNAME(BLASLONG m, BLASLONG n, BLASLONG k, FLOAT alpha, FLOAT *a, FLOAT *b, FLOAT *c, BLASLONG ldc) {
    BLASLONG offset = 0;
#endif
    const product p = {m, k, ldc, offset, alpha, a, b, c};
    BLASLONG column = 0;
    for (; column + COLUMNS <= n; column += COLUMNS) {
        multiply_panel(&p, column, COLUMNS);
    }
    if (n & 2) {
        multiply_panel(&p, column, 2);
        column += 2;
    }
    if (n & 1) {
        multiply_panel(&p, column, 1);
    }
    return 0;
}

#pragma clang attribute pop
