// What the BLAS and LAPACK call when an argument is not valid. They then return, LAPACK with an error code.

#include <stdio.h>

void xerbla_(const char *routine, const int *position) {
    fprintf(stderr, " ** On entry to %.6s parameter number %2d had an illegal value\n", routine, *position);
}

// As SciPy declares it. LAPACK's own also takes the length of each of the name's characters.
void xerbla_array_(const char *routine, const int *length, const int *position) {
    char name[8];
    snprintf(name, sizeof name, "%.*s", *length, routine);
    xerbla_(name, position);
}
