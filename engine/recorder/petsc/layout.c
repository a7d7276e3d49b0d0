/* Finds what PETSc knows of a solve's unknowns. */
#include "engine/recorder/petsc/petsc.h"

void addField(Rows* rows, const char* name) {
    const size_t end = strlen(rows->names);
    snprintf(rows->names + end, sizeof rows->names - end, "%s%.*s", rows->fieldCount > 0 ? "\n" : "",
             (int)(strcspn(name, "\n") < 60 ? strcspn(name, "\n") : 60), name);
    ++rows->fieldCount;
}

static void addIndexSet(Rows* rows, Object set, const char* name) {
    const void* indices = OBJECT(ISGetIndices, set);
    for (Int k = 0, count = INT(ISGetLocalSize, set); indices && k < count; ++k) {
        const Int row = intAt(indices, k) - rows->first;
        if (row >= 0 && row < rows->count)
            rows->fields[row] = rows->fieldCount;
    }
    if (set)
        CALL(ISRestoreIndices, set, &indices);
    addField(rows, name);
}

static void takeSplits(Rows* rows, Object pc) {
    Int count = 0;
    Object* solvers = NULL;
    if (CALL(PCFieldSplitGetSubKSP, pc, &count, &solvers))
        return;
    for (Int k = 0; k < count; ++k) {
        const char *prefix = TEXT(KSPGetOptionsPrefix, solvers[k]), *mark = strstr(prefix, "fieldsplit_");
        char name[64];
        snprintf(name, sizeof name, "%s", mark ? mark + strlen("fieldsplit_") : "");
        name[strlen(name) - (name[0] != 0)] = 0; /* its last underscore */
        addIndexSet(rows, OBJECT(PCFieldSplitGetISByIndex, pc, k), name);
    }
    Function* release = petscSymbol("PetscTrFree"); /* what the macro PetscFree calls */
    if (release && solvers)
        (*release)(solvers, 0, "", "");
}

static void takeBlocks(Rows* rows, Object nest) {
    Int count = 0;
    Object sets[residuaMostFields] = {NULL};
    if (CALL(MatNestGetSize, nest, &count, NULL) == 0 && count <= residuaMostFields &&
        CALL(MatNestGetISs, nest, sets, NULL) == 0)
        for (Int k = 0; k < count; ++k)
            addIndexSet(rows, sets[k], "");
}

/* sitecustomize.py hangs a FEniCSx space's records on its matrix, as vectors. Returns whether there are any. */
static int takeAttached(ResiduaBuffer* to, Object matrix, Rows* rows) {
    const char* const records[] = {"fields", "places", "points", "cell_shape", "cells"};
    for (size_t k = 0; k < sizeof records / sizeof *records; ++k) {
        char key[32];
        snprintf(key, sizeof key, "residua_%s", records[k]);
        Object vector = OBJECT(PetscObjectQuery, matrix, key);
        if (!vector && k == 0)
            return 0;
        if (!vector)
            continue;
        const Int count = INT(VecGetLocalSize, vector);
        const double* values = OBJECT(VecGetArrayRead, vector);
        double* copy = k > 0 ? residuaPut(to, records[k], residuaDouble, NULL, (size_t)count) : NULL;
        for (Int i = 0; i < count; ++i)
            if (copy)
                copy[i] = values[i * (Int)scalarBytes / 8];
            else if (k == 0 && i < rows->count)
                rows->fields[i] = (int32_t)values[i * (Int)scalarBytes / 8];
        CALL(VecRestoreArrayRead, vector, &values);
        for (const char* name = k == 0 ? TEXT(PetscObjectGetName, vector) : NULL; name; name = strchr(name + 1, '\n'))
            addField(rows, name + (*name == '\n'));
    }
    return 1;
}

static void describeUnknowns(ResiduaBuffer* to, const Residua* r, Object pc, Object matrix) {
    Rows rows = {r->firstRow, r->rows, calloc((size_t)r->rows + 1, sizeof(int32_t)), "", 0};
    to->size = 0;
    to->lacksMemory = !rows.fields;
    if (rows.fields && !takeAttached(to, matrix, &rows)) {
        if (isType(pc, "fieldsplit"))
            takeSplits(&rows, pc);
        else if (isType(matrix, "nest"))
            takeBlocks(&rows, matrix);
        Object dm = OBJECT(MatGetDM, matrix) ?: OBJECT(PCGetDM, pc); /* KSPGetDM would create one */
        const Int blockSize = INT(MatGetBlockSize, matrix);
        if (isType(dm, "da"))
            describeLattice(to, dm, &rows);
        else if (isType(dm, "plex"))
            describePlex(to, dm, &rows);
        else if (rows.fieldCount < 2 && blockSize > 1)
            residuaPut(to, "block_size", residuaInt64, &blockSize, 1);
    }
    if (rows.fieldCount > 1 && rows.fieldCount <= residuaMostFields) {
        residuaPutText(to, "names", rows.names);
        residuaPut(to, "fields", residuaInt32, rows.fields, (size_t)rows.count);
    }
    free(rows.fields);
}

/* A program may take turns with several solvers, so the last few layouts are remembered. The recorder has one of them.
 */
void takeLayout(Residua* r, Object pc, Object matrix) {
    enum { remembered = 4 };
    static struct {
        Int pc, matrix;
        ResiduaBuffer layout;
    } known[remembered];
    static int lent, oldest;
    const Int pcId = GET(Int, PetscObjectGetId, pc), matrixId = GET(Int, PetscObjectGetId, matrix);
    known[lent].layout = r->layout;
    for (lent = 0; lent < remembered && (known[lent].pc != pcId || known[lent].matrix != matrixId);)
        ++lent;
    double isNew = lent == remembered;
    if (isNew) {
        lent = oldest;
        oldest = (oldest + 1) % remembered;
    }
    if (r->ranks > 1)
        r->sum(r, &isNew, 1);
    if (isNew > 0)
        describeUnknowns(&known[lent].layout, r, pc, matrix);
    known[lent].pc = pcId;
    known[lent].matrix = matrixId;
    r->layout = known[lent].layout;
}
