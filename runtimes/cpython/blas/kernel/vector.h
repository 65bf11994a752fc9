// What the kernels share. OpenBLAS compiles each once for every type, which it calls FLOAT, under the name CNAME.
#pragma once

#include "common.h"

#define LANES ((BLASLONG)(16 / sizeof(FLOAT)))
#define INLINE static inline __attribute__((always_inline))

typedef FLOAT vector __attribute__((vector_size(16), aligned(sizeof(FLOAT)), may_alias));

#define AT(pointer) (*(vector *)(pointer))

INLINE FLOAT dot(BLASLONG n, const FLOAT *x, BLASLONG x_step, const FLOAT *y, BLASLONG y_step) {
    BLASLONG i = 0;
    FLOAT total = 0;
    if (x_step == 1 && y_step == 1 && n >= 4 * LANES) {
        vector sums[4] = {0};
        for (; i + 4 * LANES <= n; i += 4 * LANES) {
            for (int part = 0; part < 4; part++) {
                sums[part] += AT(x + i + part * LANES) * AT(y + i + part * LANES);
            }
        }
        vector sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (int lane = 0; lane < LANES; lane++) {
            total += sum[lane];
        }
    }
    for (; i < n; i++) {
        total += x[i * x_step] * y[i * y_step];
    }
    return total;
}

INLINE void axpy(BLASLONG n, FLOAT alpha, const FLOAT *x, BLASLONG x_step, FLOAT *y, BLASLONG y_step) {
    BLASLONG i = 0;
    if (x_step == 1 && y_step == 1) {
        for (; i + 4 * LANES <= n; i += 4 * LANES) {
            for (int part = 0; part < 4; part++) {
                AT(y + i + part * LANES) += alpha * AT(x + i + part * LANES);
            }
        }
    }
#pragma clang loop vectorize(disable)
    for (; i < n; i++) {
        y[i * y_step] += alpha * x[i * x_step];
    }
}
