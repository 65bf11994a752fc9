// The Euclidean norm. It scales only when it must, since scaling every element costs time and the last digit.

#include <math.h>

#include "vector.h"

// Between these, no square has overflowed and none that matters has underflowed.
#define SMALLEST_SUM 0x1p-900
#define LARGEST_SUM 0x1p1000
#define SCALE 0x1p600

INLINE double sum_of_squares(BLASLONG n, const FLOAT *x, BLASLONG step, double scale) {
    double sum = 0;
    for (BLASLONG i = 0; i < n; i++) {
        for (int part = 0; part < COMPSIZE; part++) {
            double scaled = scale * x[i * step * COMPSIZE + part];
            sum += scaled * scaled;
        }
    }
    return sum;
}

FLOAT CNAME(BLASLONG n, FLOAT *x, BLASLONG step) {
    double sum = sum_of_squares(n, x, step, 1);
    if (sum < SMALLEST_SUM || sum > LARGEST_SUM) {
        double scale = sum < SMALLEST_SUM ? SCALE : 1 / SCALE;
        return sqrt(sum_of_squares(n, x, step, scale)) / scale;
    }
    return sqrt(sum);
}
