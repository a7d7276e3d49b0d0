/* Finds whether every unknown of a diffusion is anchored: whether a chain of firm links leads from its row to one that
 * holds a level, as a row beside a fixed value does. The weak links that an irregular mesh has by chance then hide
 * nothing. */
#include "engine/petsc/driver/driver.h"

#include <math.h>
#include <petscsf.h>

/* The share of its row that a firm link has, as in the clusters of Residua's own solvers. */
static const double firm = 5e-3;

/* This rank's rows, and the links by which the loose ones wait for others. Link 0 stands for none. */
typedef struct {
    char* isAnchored;
    PetscInt loose;
    PetscInt* firstLink; /* for each row, of those that wait for it */
    struct {
        PetscInt row, next;
    }* links;
    PetscInt linkCount;
    PetscInt *farRows, *farColumns, farCount; /* the links to other ranks */
    PetscInt* stack;
} Search;

/* With all that wait for it. */
static void anchor(Search* s, PetscInt row) {
    PetscInt depth = 0;
    s->isAnchored[s->stack[depth++] = row] = 1;
    for (; depth > 0; --s->loose)
        for (PetscInt k = s->firstLink[s->stack[--depth]]; k != 0; k = s->links[k].next)
            if (!s->isAnchored[s->links[k].row])
                s->isAnchored[s->stack[depth++] = s->links[k].row] = 1;
}

static void takeRow(Search* s, const System* system, PetscInt row) {
    const double least = firm * system->rowSizes[row];
    const PetscInt* columns;
    const double* values;
    PetscInt count;
    double sum = 0;
    int isHeld = 0;
    MatGetRow(system->a, system->first + row, &count, &columns, &values);
    for (PetscInt k = 0; k < count && !isHeld; ++k) {
        const PetscInt other = columns[k] - system->first;
        sum += values[k];
        isHeld = other >= 0 && other < system->rows && s->isAnchored[other] && fabs(values[k]) >= least;
    }
    if (isHeld || fabs(sum) >= least)
        anchor(s, row);
    for (PetscInt k = 0; k < count && !s->isAnchored[row]; ++k) {
        const PetscInt other = columns[k] - system->first;
        if (other == row || fabs(values[k]) < least)
            continue;
        if (other >= 0 && other < system->rows) {
            s->links[++s->linkCount].row = row;
            s->links[s->linkCount].next = s->firstLink[other];
            s->firstLink[other] = s->linkCount;
        } else {
            s->farRows[s->farCount] = row;
            s->farColumns[s->farCount++] = columns[k];
        }
    }
    MatRestoreRow(system->a, system->first + row, &count, &columns, &values);
}

/* Passes the news from rank to rank for as long as there is any. Returns the rows that stay loose on all of them. */
static double spreadOverRanks(Search* s, const System* system) {
    char* isFarAnchored = allocate((size_t)s->farCount, 1);
    PetscLayout layout;
    PetscSF far;
    MatGetLayouts(system->a, &layout, NULL);
    PetscSFCreate(WORLD, &far);
    PetscSFSetGraphLayout(far, layout, s->farCount, NULL, PETSC_COPY_VALUES, s->farColumns);
    double loose = HUGE_VAL, before;
    do {
        PetscSFBcastBegin(far, MPI_SIGNED_CHAR, s->isAnchored, isFarAnchored, MPI_REPLACE);
        PetscSFBcastEnd(far, MPI_SIGNED_CHAR, s->isAnchored, isFarAnchored, MPI_REPLACE);
        for (PetscInt k = 0; k < s->farCount; ++k)
            if (isFarAnchored[k] && !s->isAnchored[s->farRows[k]])
                anchor(s, s->farRows[k]);
        before = loose;
        loose = (double)s->loose;
        sumOverRanks(&loose, 1);
    } while (loose > 0 && loose < before);
    PetscSFDestroy(&far);
    free(isFarAnchored);
    return loose;
}

int isAllAnchored(const System* system) {
    MatInfo info;
    MatGetInfo(system->a, MAT_LOCAL, &info);
    const size_t rows = (size_t)system->rows, entries = (size_t)info.nz_used;
    Search s = {.isAnchored = allocate(rows, 1),
                .loose = system->rows,
                .firstLink = allocate(rows, sizeof(PetscInt)),
                .links = allocate(entries, sizeof *s.links),
                .farRows = allocate(entries, sizeof(PetscInt)),
                .farColumns = allocate(entries, sizeof(PetscInt)),
                .stack = allocate(rows, sizeof(PetscInt))};
    for (PetscInt row = 0; row < system->rows; ++row)
        takeRow(&s, system, row);
    const double loose = spreadOverRanks(&s, system);
    void* arrays[] = {s.isAnchored, s.firstLink, s.links, s.farRows, s.farColumns, s.stack};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; ++k)
        free(arrays[k]);
    return loose == 0;
}
