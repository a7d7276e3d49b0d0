/* What the preloaded library and the driver both know of PETSc's ways. */
#pragma once

#include "engine/recorder/residua.h"

/* Whether KSPBuildSolution gives the method's present iterate. For some methods it does not. */
static inline int hasRightIterates(const char* method) {
    char word[64];
    snprintf(word, sizeof word, " %s ", method);
    return strstr(" cg cr fcg minres gmres fgmres lgmres gcr bcgs bicg cgs richardson ", word) != NULL;
}

/* A Vec's values, for the recorder. A rank with no rows has none, but null would mean that there is no vector. */
static inline const double* valuesOf(const void* vector, const double* values) {
    static const double none[1];
    return !vector ? NULL : values ? values : none;
}

/* Of a KSPNormType, for residuaSolver(). */
static inline const char* nameOfNorm(int type) {
    static const char* const norms[] = {"no", "preconditioned", "", "natural"};
    return norms[type & 3];
}

static inline ResiduaEnding endingOfReason(const char* reason) {
    return strncmp(reason, "CONVERGED", 9) == 0                     ? residuaConverged
           : strstr(reason, "_ITS")                                 ? residuaAtLimit
           : strstr(reason, "_DTOL") || strstr(reason, "_NANORINF") ? residuaDiverged
                                                                    : residuaBrokeDown;
}
