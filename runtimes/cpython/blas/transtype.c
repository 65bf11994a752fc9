// The letter for one of the BLAS Technical Forum's codes, as SciPy declares it. LAPACK's own returns it by pointer.

enum { NO_TRANSPOSE = 111, TRANSPOSE, CONJUGATE_TRANSPOSE };

char chla_transtype_(const int *code) {
    return *code == NO_TRANSPOSE ? 'N' : *code == TRANSPOSE ? 'T' : *code == CONJUGATE_TRANSPOSE ? 'C' : 'X';
}
