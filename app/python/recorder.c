/* Exports the recorder's functions, for residua.record. */
#define RESIDUA_API __attribute__((visibility("default")))
#include "engine/recorder/residua.h"

RESIDUA_API void residuaSetComplex(Residua* r, int isComplex) {
    if (r)
        r->parts = isComplex ? 2 : 1;
}

/* A solve whose operator has no entries has no matrix, whatever the one before had. */
RESIDUA_API void residuaForgetMatrix(Residua* r) {
    if (r)
        r->matrix.size = r->rowSizes.size = 0;
}
