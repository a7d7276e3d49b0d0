/* The places, the cells and the fields of a DMDA or a DMPlex. */
#include "engine/recorder/petsc/petsc.h"

void describeLattice(ResiduaBuffer* to, Object dm, Rows* rows) {
    Int lattice[9] = {0}, perNode = 0; /* the whole's size, and this rank's corner and size */
    Int *size = lattice, *corner = lattice + 3, *own = lattice + 6;
    if (CALL(DMDAGetInfo, dm, NULL, size, size + 1, size + 2, NULL, NULL, NULL, &perNode, NULL, NULL, NULL, NULL,
             NULL) ||
        CALL(DMDAGetCorners, dm, corner, corner + 1, corner + 2, own, own + 1, own + 2))
        return;
    Object coordinates = OBJECT(DMGetCoordinates, dm);
    const Int nodes = own[0] * own[1] * own[2], dim = INT(DMGetCoordinateDim, dm);
    if (nodes * perNode != rows->count)
        return;
    if (rows->fieldCount == 0 && perNode > 1 && *TEXT(DMDAGetFieldName, dm, (Int)0)) {
        for (Int k = 0; k < perNode; ++k)
            addField(rows, TEXT(DMDAGetFieldName, dm, k));
        for (Int row = 0; row < rows->count; ++row)
            rows->fields[row] = (int32_t)(row % perNode);
    }
    residuaPut(to, "lattice", residuaInt64, lattice, 9);
    const double* given =
        INT(VecGetLocalSize, coordinates) == nodes * dim ? OBJECT(VecGetArrayRead, coordinates) : NULL;
    double* places = residuaPut(to, "places", residuaDouble, NULL, 3 * (size_t)rows->count);
    for (Int row = 0; places && row < rows->count; ++row) {
        const Int node = row / perNode, at[] = {node % own[0], node / own[0] % own[1], node / own[0] / own[1]};
        for (Int k = 0; k < 3; ++k)
            places[3 * row + k] = !given    ? (double)(corner[k] + at[k])
                                  : k < dim ? given[(node * dim + k) * (Int)scalarBytes / 8]
                                            : 0;
    }
    if (given)
        CALL(VecRestoreArrayRead, coordinates, &given);
}

enum { mostCorners = 8 };

/* The vertices of a point of the mesh, counted from the first vertex. Returns how many it has. */
static int cornersOf(Object dm, Int point, Int firstVertex, Int vertices, Int* corners) {
    Int size = 0;
    void* closure = NULL;
    int count = 0;
    if (CALL(DMPlexGetTransitiveClosure, dm, point, (Int)1, &size, &closure))
        return 0;
    for (Int k = 0; k < size; ++k) {
        const Int vertex = intAt(closure, 2 * k) - firstVertex;
        if (vertex >= 0 && vertex < vertices && count < mostCorners)
            corners[count++] = vertex;
    }
    CALL(DMPlexRestoreTransitiveClosure, dm, point, (Int)1, &size, &closure);
    return count;
}

/* Adds the cells that have so many corners, in VTK's order. */
static void addCells(ResiduaBuffer* to, Object dm, Int firstVertex, Int vertices, Int wanted, Int* scratch) {
    static const int orders[mostCorners + 1][mostCorners] = {
        [4] = {1, 0, 2, 3}, [5] = {0, 3, 2, 1, 4}, [6] = {0, 2, 1, 3, 4, 5}, [8] = {0, 3, 2, 1, 4, 5, 6, 7}};
    const Int shape[] = {INT(DMGetDimension, dm), wanted};
    Int first = 0, end = 0, corners[mostCorners];
    size_t count = 0;
    CALL(DMPlexGetHeightStratum, dm, (Int)0, &first, &end);
    for (Int cell = first; cell < end; ++cell)
        if (cornersOf(dm, cell, firstVertex, vertices, corners) == wanted)
            for (int k = 0; k < wanted; ++k)
                scratch[count++] = corners[shape[0] == 3 ? orders[wanted][k] : k];
    if (count > 0) {
        residuaPut(to, "cell_shape", residuaInt64, shape, 2);
        residuaPut(to, "cells", residuaInt64, scratch, count);
    }
}

/* Puts each unknown at the middle of the vertex, edge, face or cell that it belongs to. */
static void placeUnknowns(double* places, Object dm, const double* points, Int firstVertex, Int vertices, Rows* rows) {
    Object local = OBJECT(DMGetLocalSection, dm), global = OBJECT(DMGetGlobalSection, dm);
    const Int fields = rows->fieldCount == 0 ? INT(PetscSectionGetNumFields, local) : 0;
    Int first = 0, end = 0, corners[mostCorners];
    for (Int field = 0; field < fields; ++field)
        addField(rows, TEXT(PetscSectionGetFieldName, local, field));
    CALL(PetscSectionGetChart, global, &first, &end);
    for (Int point = first; point < end; ++point) {
        const Int start = INT(PetscSectionGetOffset, global, point) - rows->first; /* negative if another rank's */
        const Int unknowns = INT(PetscSectionGetDof, global, point) - INT(PetscSectionGetConstraintDof, global, point);
        if (unknowns <= 0 || start < 0 || start + unknowns > rows->count)
            continue;
        const int count = cornersOf(dm, point, firstVertex, vertices, corners);
        for (Int k = 0; k < 3 * unknowns; ++k)
            for (int corner = 0; corner < count; ++corner)
                places[3 * start + k] += points[3 * corners[corner] + k % 3] / count;
        for (Int field = 0, row = start; field < fields; ++field)
            for (Int left = INT(PetscSectionGetFieldDof, local, point, field) -
                            INT(PetscSectionGetFieldConstraintDof, local, point, field);
                 left > 0 && row < start + unknowns; --left)
                rows->fields[row++] = (int32_t)field;
    }
}

void describePlex(ResiduaBuffer* to, Object dm, Rows* rows) {
    Object coordinates = OBJECT(DMGetCoordinatesLocal, dm);
    Object section = coordinates ? OBJECT(DMGetCoordinateSection, dm) : NULL;
    Int first = 0, end = 0, firstCell = 0, endCell = 0;
    if (!section || CALL(DMPlexGetDepthStratum, dm, (Int)0, &first, &end) ||
        CALL(DMPlexGetHeightStratum, dm, (Int)0, &firstCell, &endCell))
        return;
    const Int vertices = end - first, dim = INT(DMGetDimension, dm);
    double* points = calloc(3 * (size_t)(vertices + rows->count) + 1, sizeof(double));
    Int* scratch = calloc(mostCorners * (size_t)(endCell - firstCell) + 1, sizeof(Int));
    const double* given = OBJECT(VecGetArrayRead, coordinates);
    if (points && scratch) {
        for (Int vertex = 0; vertex < vertices; ++vertex) {
            const Int start = INT(PetscSectionGetOffset, section, first + vertex);
            for (Int k = 0, count = INT(PetscSectionGetDof, section, first + vertex); k < count && k < 3; ++k)
                points[3 * vertex + k] = given[(start + k) * (Int)scalarBytes / 8];
        }
        placeUnknowns(points + 3 * vertices, dm, points, first, vertices, rows);
        residuaPut(to, "places", residuaDouble, points + 3 * vertices, 3 * (size_t)rows->count);
        residuaPut(to, "points", residuaDouble, points, 3 * (size_t)vertices);
        for (Int corners = dim + 1; dim > 0 && dim <= 3 && corners <= 1 << dim; ++corners)
            if (corners != 7)
                addCells(to, dm, first, vertices, corners, scratch);
    }
    CALL(VecRestoreArrayRead, coordinates, &given);
    free(points);
    free(scratch);
}
