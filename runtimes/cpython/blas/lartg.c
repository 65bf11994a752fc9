// Plane rotations with the signs of LAPACK 3.10 and later: the cosine is never negative.
//
// The translation into C is of an older LAPACK, with which eigenvectors and singular vectors would often point the
// other way than on Linux.

#include <float.h>
#include <tgmath.h>

#define LARTG(name, real, smallest)                                                                                    \
    void name(const real *first, const real *second, real *cosine, real *sine, real *length) {                         \
        real f = *first, g = *second, low = sqrt(smallest), high = sqrt(1 / smallest / 2);                             \
        if (g == 0) {                                                                                                  \
            *cosine = 1, *sine = 0, *length = f;                                                                       \
        } else if (f == 0) {                                                                                           \
            *cosine = 0, *sine = copysign((real)1, g), *length = fabs(g);                                              \
        } else {                                                                                                       \
            real least = fmin(fabs(f), fabs(g)), most = fmax(fabs(f), fabs(g));                                        \
            real scale = least > low && most < high ? 1 : fmin(1 / smallest, fmax(smallest, most));                    \
            f /= scale, g /= scale;                                                                                    \
            real norm = copysign(sqrt(f * f + g * g), f);                                                              \
            *cosine = f / norm, *sine = g / norm, *length = norm * scale;                                              \
        }                                                                                                              \
    }

LARTG(slartg_, float, FLT_MIN)
LARTG(dlartg_, double, DBL_MIN)
