// y += alpha * x, for real vectors.

#include "vector.h"

int CNAME(BLASLONG n, BLASLONG, BLASLONG, FLOAT alpha, FLOAT *x, BLASLONG x_step, FLOAT *y, BLASLONG y_step, FLOAT *,
          BLASLONG) {
    axpy(n, alpha, x, x_step, y, y_step);
    return 0;
}
