// y += alpha * A * x, or with TRANS the same for A's transpose, for a real matrix of m rows and n columns.

#include "vector.h"

int CNAME(BLASLONG m, BLASLONG n, BLASLONG, FLOAT alpha, FLOAT *a, BLASLONG lda, FLOAT *x, BLASLONG x_step, FLOAT *y,
          BLASLONG y_step, FLOAT *) {
    for (BLASLONG column = 0; column < n; column++) {
#ifdef TRANS
        y[column * y_step] += alpha * dot(m, a + column * lda, 1, x, x_step);
#else
        axpy(m, alpha * x[column * x_step], a + column * lda, 1, y, y_step);
#endif
    }
    return 0;
}
