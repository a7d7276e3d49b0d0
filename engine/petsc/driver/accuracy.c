/* The measures that a verdict rests on, taken over all the ranks. */
#include "engine/petsc/driver/driver.h"

#include <math.h>

void findResidual(const System* system, Vec x, Vec r) {
    MatMult(system->a, x, r);
    VecAYPX(r, -1, system->b);
}

/* A rank's rows with the values that they are read beside. */
typedef struct {
    Mat own; /* the block on the diagonal; null where the diagonal itself will do */
    const double *x, *b;
} Terms;

static Terms openTerms(const System* system, Vec x) {
    Terms terms = {0};
    if (!system->isPlain)
        MatGetDiagonalBlock(system->a, &terms.own);
    VecGetArrayRead(x, &terms.x);
    VecGetArrayRead(system->b, &terms.b);
    return terms;
}

static void closeTerms(const System* system, Vec x, Terms* terms) {
    VecRestoreArrayRead(x, &terms->x);
    VecRestoreArrayRead(system->b, &terms->b);
}

/* A row of |A||x| + |b|. It leaves out other ranks' unknowns, and so excuses a little less as rounding. */
static inline double magnitudeOf(const System* system, const Terms* terms, PetscInt row, double* effects) {
    double magnitude = fabs(terms->b[row]);
    if (!terms->own)
        return magnitude + system->rowSizes[row] * fabs(terms->x[row]);
    PetscInt count;
    const PetscInt* columns;
    const double* values;
    MatGetRow(terms->own, row, &count, &columns, &values);
    for (PetscInt k = 0; k < count; ++k) {
        const double term = values[k] * terms->x[columns[k]];
        magnitude += fabs(term);
        if (effects && system->fieldOf)
            effects[system->fieldOf[columns[k]]] += term * term;
    }
    MatRestoreRow(terms->own, row, &count, &columns, &values);
    return magnitude;
}

Accuracy measure(const System* system, Vec x, Vec r) {
    double sums[5 + residuaMostFields] = {0};
    const double* residual;
    findResidual(system, x, r);
    Terms terms = openTerms(system, x);
    VecGetArrayRead(r, &residual);
    for (PetscInt row = 0; row < system->rows; ++row) {
        const double magnitude = magnitudeOf(system, &terms, row, sums + 5);
        const double weight = system->rowSizes[row] > 0 ? 1 / system->rowSizes[row] : 0;
        sums[0] += PetscSqr(residual[row]);
        sums[1] += PetscSqr(magnitude);
        sums[2] += PetscSqr(weight * residual[row]);
        sums[3] += PetscSqr(weight * magnitude);
        sums[4] += PetscSqr(weight * terms.b[row]);
    }
    VecRestoreArrayRead(r, &residual);
    closeTerms(system, x, &terms);
    sumOverRanks(sums, 5 + residuaMostFields);
    const double load = system->load > 0 ? system->load : 1, scaledLoad = sums[4] > 0 ? sqrt(sums[4]) : 1;
    Accuracy accuracy = {sqrt(sums[0]) / load, sqrt(sums[1]) / load, sqrt(sums[2]) / scaledLoad,
                         0x1p-53 * sqrt(sums[3]) / scaledLoad};
    memcpy(accuracy.effects, sums + 5, sizeof accuracy.effects);
    return accuracy;
}

void clearRounding(const System* system, Vec r) {
    double* residual;
    Terms terms = openTerms(system, system->x);
    VecGetArray(r, &residual);
    for (PetscInt row = 0; row < system->rows; ++row)
        if (fabs(residual[row]) < 1e-15 * magnitudeOf(system, &terms, row, NULL))
            residual[row] = 0;
    VecRestoreArray(r, &residual);
    closeTerms(system, system->x, &terms);
}

/* The largest squared share of a change among values that lie far below x's usual size, within two decades, and are a
 * good part of the unknowns. Where nearly all are so small, the solution only dies away. */
static double shareOfSmallValues(const System* system, const double* x, const double* changes, double squares) {
    enum { bands = 12 }; /* each spans a factor of 8 */
    struct {
        double all, counts[bands], sizes[bands], changes[bands];
    } sums = {.all = (double)system->rows};
    PetscInt unknowns;
    VecGetSize(system->x, &unknowns);
    const double floor = 1e-2 * sqrt(squares / (double)unknowns);
    for (PetscInt row = 0; row < system->rows; ++row)
        if (fabs(x[row]) < floor && x[row] != 0) {
            const int band = PetscMin(ilogb(floor / x[row]) / 3, bands - 1);
            sums.counts[band] += 1;
            sums.sizes[band] += PetscSqr(x[row]);
            sums.changes[band] += PetscSqr(changes[row]);
        }
    sumOverRanks(&sums.all, sizeof sums / sizeof sums.all);
    double small = sums.counts[bands - 1], worst = 0;
    for (int k = 0; k + 1 < bands; ++k) {
        small += sums.counts[k];
        if (sums.counts[k] + sums.counts[k + 1] >= 0.15 * sums.all)
            worst = fmax(worst, (sums.changes[k] + sums.changes[k + 1]) / (sums.sizes[k] + sums.sizes[k + 1]));
    }
    return small > 0.9 * sums.all ? 0 : worst;
}

Error relativeSize(const System* system, Vec change, const Accuracy* accuracy) {
    double squares[2 * residuaMostFields] = {0}, *sizes = squares + residuaMostFields;
    double allChanges = 0, allSizes = 0, allEffects = 0;
    const double *x, *changes;
    if (system->null) {
        MatNullSpaceRemove(system->null, change);
        MatNullSpaceRemove(system->null, system->x);
    }
    VecGetArrayRead(system->x, &x);
    VecGetArrayRead(change, &changes);
    for (PetscInt row = 0; row < system->rows; ++row) {
        const int field = system->fieldOf ? system->fieldOf[row] : 0;
        squares[field] += PetscSqr(changes[row]);
        sizes[field] += PetscSqr(x[row]);
    }
    sumOverRanks(squares, 2 * residuaMostFields);
    for (int field = 0; field < system->fields; ++field) {
        allChanges += squares[field];
        allSizes += sizes[field];
        allEffects += accuracy->effects[field];
    }
    double firm = allChanges == 0 ? 0 : allChanges / allSizes, fine = shareOfSmallValues(system, x, changes, allSizes);
    VecRestoreArrayRead(system->x, &x);
    VecRestoreArrayRead(change, &changes);
    for (int field = 0; field < system->fields; ++field)
        if (accuracy->effects[field] > 1e-8 * allEffects)
            firm = PetscMax(squares[field] / sizes[field], firm);
        else if (squares[field] > 0)
            fine = fmax(fine, squares[field] / sizes[field]);
    firm = isnan(firm) ? HUGE_VAL : sqrt(firm);
    return (Error){firm, fmax(firm, sqrt(fine))};
}
