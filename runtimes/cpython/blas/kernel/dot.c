// The dot product of two real vectors.

#include "vector.h"

FLOAT CNAME(BLASLONG n, FLOAT *x, BLASLONG x_step, FLOAT *y, BLASLONG y_step) {
    return dot(n, x, x_step, y, y_step);
}
