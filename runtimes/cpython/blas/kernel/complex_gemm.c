// C += alpha * A * B for complex matrices, packed in panels of two rows and of two columns.

#include "vector.h"

// OpenBLAS names the transposition of each matrix with a letter. R and C also conjugate it.
#if defined(RN) || defined(RT) || defined(CN) || defined(CT) || defined(RR) || defined(RC) || defined(CR) || defined(CC)
#define SIGN_OF_A (-1)
#else
#define SIGN_OF_A 1
#endif
#if defined(NR) || defined(NC) || defined(TR) || defined(TC) || defined(RR) || defined(RC) || defined(CR) || defined(CC)
#define SIGN_OF_B (-1)
#else
#define SIGN_OF_B 1
#endif

typedef FLOAT number __attribute__((vector_size(2 * sizeof(FLOAT)), aligned(sizeof(FLOAT)), may_alias));

// It multiplies by B's real and imaginary parts apart, so the loop needs neither shuffles nor signs.
INLINE void tile(int rows, int columns, BLASLONG depth, number alpha, const number *a, const FLOAT *b, number *c,
                 BLASLONG ldc) {
    number sums[2][2][2] = {0};
    for (; depth > 0; depth--, a += rows, b += 2 * columns) {
        for (int j = 0; j < columns; j++) {
            for (int i = 0; i < rows; i++) {
                sums[j][i][0] += a[i] * b[2 * j];
                sums[j][i][1] += a[i] * b[2 * j + 1];
            }
        }
    }
    for (int j = 0; j < columns; j++) {
        for (int i = 0; i < rows; i++) {
            FLOAT re = sums[j][i][0][0] - SIGN_OF_A * SIGN_OF_B * sums[j][i][1][1];
            FLOAT im = SIGN_OF_A * sums[j][i][0][1] + SIGN_OF_B * sums[j][i][1][0];
            c[j * ldc + i] += (number){alpha[0] * re - alpha[1] * im, alpha[0] * im + alpha[1] * re};
        }
    }
}

INLINE void multiply_panel(BLASLONG m, int columns, BLASLONG k, number alpha, const number *a, const FLOAT *b,
                           number *c, BLASLONG ldc) {
    BLASLONG row = 0;
    for (; row + 2 <= m; row += 2) {
        tile(2, columns, k, alpha, a + row * k, b, c + row, ldc);
    }
    if (m & 1) {
        tile(1, columns, k, alpha, a + row * k, b, c + row, ldc);
    }
}

int CNAME(BLASLONG m, BLASLONG n, BLASLONG k, FLOAT alpha_re, FLOAT alpha_im, FLOAT *a, FLOAT *b, FLOAT *c,
          BLASLONG ldc) {
    number alpha = {alpha_re, alpha_im};
    BLASLONG column = 0;
    for (; column + 2 <= n; column += 2) {
        multiply_panel(m, 2, k, alpha, (number *)a, b + 2 * column * k, (number *)c + column * ldc, ldc);
    }
    if (n & 1) {
        multiply_panel(m, 1, k, alpha, (number *)a, b + 2 * column * k, (number *)c + column * ldc, ldc);
    }
    return 0;
}
