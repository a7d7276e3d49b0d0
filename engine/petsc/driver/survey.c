/* Finds from a matrix's rows how well it could hide an error, as Residua's own solvers do where they hold it whole. */
#include "engine/petsc/driver/driver.h"

#include <math.h>

static const double roundingOfText = 5e-7;

Survey beginSurvey(void) {
    return (Survey){.least = {HUGE_VAL, HUGE_VAL, 1, 1}};
}

double surveyRow(Survey* survey, PetscInt row, PetscInt count, const PetscInt* columns, const double* values) {
    double diagonal = 0, sum = 0, size = 0;
    PetscInt below = 0, above = 0;
    for (PetscInt k = 0; k < count; ++k) {
        sum += values[k];
        size += fabs(values[k]);
        diagonal += columns[k] == row ? values[k] : 0;
        below += columns[k] < row;
        above += columns[k] > row;
    }
    for (PetscInt k = 0; k < count; ++k)
        if (fabs(values[k]) < survey->least.link * size && fabs(values[k]) > 1e-14 * size) /* less is rounding */
            survey->least.link = fabs(values[k]) / size;
    const double surplus = diagonal < 0 ? -sum : sum, own = fabs(diagonal);
    survey->sums.mixed += surplus > 2 * own - size + roundingOfText * size;
    survey->sums.foreign += size > 2.9 * own;
    survey->sums.gaining += surplus < -roundingOfText * size;
    survey->sums.unbalanced += fabs(sum) > 1e-14 * size;
    survey->sums.below += (double)below;
    survey->sums.above += (double)above;
    survey->sums.hold += fabs(sum);
    survey->sums.gross += size;
    survey->least.diagonal = PetscMin(survey->least.diagonal, own);
    survey->least.negatedDiagonal = PetscMin(survey->least.negatedDiagonal, -own);
    if (surplus < survey->least.surplus * size)
        survey->least.surplus = surplus / size;
    return size;
}

void endSurvey(Survey* survey) {
    sumOverRanks((double*)&survey->sums, sizeof survey->sums / sizeof(double));
    MPI_Allreduce(MPI_IN_PLACE, &survey->least, sizeof survey->least / sizeof(double), MPI_DOUBLE, MPI_MIN, WORLD);
}

/* The rows in which the symmetric part sums to the other sign than its diagonal, as where a drift piles up. */
static double countGains(const System* system) {
    Vec ones, sums;
    const double *both, *diagonal;
    double gains = 0;
    MatCreateVecs(system->a, &ones, &sums);
    VecSet(ones, 1);
    MatMult(system->a, ones, sums);
    MatMultTransposeAdd(system->a, ones, sums, sums);
    MatGetDiagonal(system->a, ones);
    VecGetArrayRead(sums, &both);
    VecGetArrayRead(ones, &diagonal);
    for (PetscInt row = 0; row < system->rows; ++row)
        gains += (diagonal[row] < 0 ? -both[row] : both[row]) < -2 * roundingOfText * system->rowSizes[row];
    VecRestoreArrayRead(sums, &both);
    VecRestoreArrayRead(ones, &diagonal);
    VecDestroy(&ones);
    VecDestroy(&sums);
    sumOverRanks(&gains, 1);
    return gains;
}

void judgeMatrix(System* system, const Survey* survey) {
    const double rows = (double)system->size, hold = survey->sums.hold / survey->sums.gross;
    /* About a diffusion's: the share of the rows that lie beside fixed values is one over its width in cells. */
    system->condition = 1 / fmax(hold * hold, survey->least.surplus);
    if (readerHasMatrix()) { /* and has looked for weak links itself */
        system->weakest = 1;
        system->isPlain = textOption("plain") && system->fields == 1;
        return;
    }
    /* Obtuse cells give some rows couplings of both signs, and a few beside the boundary a gain that means nothing. */
    const int mayTrap =
        textOption("matrix") && survey->sums.mixed <= 0.1 * rows && countGains(system) > survey->sums.mixed;
    const int isEvenDiffusion = !mayTrap && survey->sums.foreign <= 0.1 * rows &&
                                survey->sums.gaining <= 0.005 * rows &&
                                -survey->least.negatedDiagonal <= 1e3 * survey->least.diagonal;
    system->weakest = mayTrap ? 0 : survey->least.link;
    if (isEvenDiffusion && hasWeakLinks(system) && isAllAnchored(system))
        system->weakest = 1;
    system->isPlain = isEvenDiffusion && hold > 1e-6 && !hasWeakLinks(system) && system->fields == 1;
}
