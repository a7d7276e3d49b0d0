/* Copies a PETSc matrix and its null spaces. */
#include "engine/recorder/petsc/petsc.h"

enum { initialMatrix = 0 };

static int hasRows(Object matrix) {
    const char* type = TEXT(MatGetType, matrix);
    return strstr(type, "aij") || strstr(type, "dense") || strstr(type, "sell");
}

/* Calls `visit` on each block of a nested matrix, and adds up what it gives. */
static Int overBlocks(Object nest, Int (*visit)(Object)) {
    Int rows = 0, columns = 0, total = 0;
    CALL(MatNestGetSize, nest, &rows, &columns);
    for (Int k = 0; k < rows * columns; ++k) {
        Object block = OBJECT(MatNestGetSubMat, nest, k / columns, k % columns);
        total += block ? visit(block) : 0;
    }
    return total;
}

static Int lacksEntries(Object matrix) {
    if (isType(matrix, "nest"))
        return overBlocks(matrix, lacksEntries);
    if (isType(matrix, "transpose"))
        return lacksEntries(OBJECT(MatTransposeGetMat, matrix));
    return !(hasRows(matrix) || isType(matrix, "is")) || !ENUM(MatAssembled, matrix) || ENUM(MatGetFactorType, matrix);
}

int hasEntries(Object matrix) {
    return matrix && !lacksEntries(matrix);
}

/* It rises with every change of the entries. */
static Int stateOf(Object matrix) {
    return GET(Int, PetscObjectStateGet, matrix) + (isType(matrix, "nest") ? overBlocks(matrix, stateOf) : 0);
}

static void copySequential(Residua* r, Object block, const void* columnMap, int adds) {
    Int rows = 0, done = 0;
    const void *starts = NULL, *columns = NULL;
    const double* values = NULL;
    if (CALL(MatGetRowIJ, block, (Int)0, (Int)0, (Int)0, &rows, &starts, &columns, &done) || !done)
        return;
    if (CALL(MatSeqAIJGetArrayRead, block, &values) == 0) {
        residuaMatrix(r, rows, (int)intBytes, starts, columns, values, columnMap, adds);
        CALL(MatSeqAIJRestoreArrayRead, block, &values);
    }
    CALL(MatRestoreRowIJ, block, (Int)0, (Int)0, (Int)0, &rows, &starts, &columns, &done);
}

static void copyCompressed(Residua* r, Object matrix) {
    Object own = NULL, others = NULL;
    const void* columnMap = NULL;
    if (strncmp(TEXT(MatGetType, matrix), "seq", 3) == 0) {
        copySequential(r, matrix, NULL, 0);
    } else if (CALL(MatMPIAIJGetSeqAIJ, matrix, &own, &others, &columnMap) == 0) {
        copySequential(r, own, NULL, 0);
        copySequential(r, others, columnMap, 1);
    }
}

static void copySpace(Residua* r, Object space, const char* name) {
    Int hasConstant = 0, count = 0;
    Object* vectors = NULL;
    if (!space || CALL(MatNullSpaceGetVecs, space, &hasConstant, &count, &vectors))
        return;
    const size_t length = (size_t)(r->rows * r->parts);
    double* ones = hasConstant ? residuaPut(&r->matrix, name, residuaDouble, NULL, length) : NULL;
    for (size_t k = 0; ones && k < length; ++k)
        ones[k] = k % (size_t)r->parts == 0;
    for (Int k = 0; k < count; ++k) {
        const double* values = OBJECT(VecGetArrayRead, vectors[k]);
        residuaPut(&r->matrix, name, residuaDouble, values, values ? length : 0);
        CALL(VecRestoreArrayRead, vectors[k], &values);
    }
}

void takeMatrix(Residua* r, Object matrix, Object a, Object p) {
    static Int held[4];
    Object null = OBJECT(MatGetNullSpace, a), near = OBJECT(MatGetNearNullSpace, p) ?: OBJECT(MatGetNearNullSpace, a);
    const Int wanted[4] = {GET(Int, PetscObjectGetId, matrix), stateOf(matrix), GET(Int, PetscObjectGetId, null),
                           GET(Int, PetscObjectGetId, near)};
    double differs = memcmp(held, wanted, sizeof held) != 0;
    if (r->ranks > 1) /* a rank may have solved something by itself since */
        r->sum(r, &differs, 1);
    if (differs == 0)
        return;
    memcpy(held, wanted, sizeof held);
    r->matrix.size = r->rowSizes.size = 0;
    if (!matrix)
        return;
    const char* type = TEXT(MatGetType, matrix);
    Object converted = NULL;
    if (strncmp(type, "seqaij", 6) == 0 || strncmp(type, "mpiaij", 6) == 0) {
        copyCompressed(r, matrix);
    } else if (CALL(MatConvert, matrix, "aij", (Int)initialMatrix, &converted) == 0) {
        copyCompressed(r, converted);
        CALL(MatDestroy, &converted);
    }
    if (r->matrix.size > 0) {
        copySpace(r, null, "null");
        copySpace(r, near, "mode");
    }
}
