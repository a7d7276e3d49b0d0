/* A PETSc program that knows nothing of Residua: -div((1 + u²) grad u) + u' = 1 on a DMDA, by TS, SNES and KSP. */
#include <petscdmda.h>
#include <petscts.h>

static PetscErrorCode residual(DMDALocalInfo* grid, PetscReal t, PetscScalar** u, PetscScalar** rate, PetscScalar** f,
                               void* context) {
    for (PetscInt j = grid->ys; j < grid->ys + grid->ym; ++j)
        for (PetscInt i = grid->xs; i < grid->xs + grid->xm; ++i)
            f[j][i] = i == 0 || j == 0 || i == grid->mx - 1 || j == grid->my - 1
                          ? u[j][i]
                          : rate[j][i] - 1 +
                                (1 + u[j][i] * u[j][i]) *
                                    (4 * u[j][i] - u[j][i - 1] - u[j][i + 1] - u[j - 1][i] - u[j + 1][i]);
    return 0;
}

int main(int argc, char** argv) {
    DM grid;
    TS stepper;
    Vec u;
    PetscReal norm;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR, 21, 15,
                           PETSC_DECIDE, PETSC_DECIDE, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetUp(grid));
    PetscCall(DMDASetUniformCoordinates(grid, 0, 2, 0, 1, 0, 0));
    PetscCall(DMDATSSetIFunctionLocal(grid, INSERT_VALUES, (void*)residual, NULL));
    PetscCall(DMCreateGlobalVector(grid, &u));
    PetscCall(TSCreate(PETSC_COMM_WORLD, &stepper));
    PetscCall(TSSetDM(stepper, grid));
    PetscCall(TSSetType(stepper, TSBEULER));
    PetscCall(TSSetTimeStep(stepper, 0.5));
    PetscCall(TSSetMaxSteps(stepper, 4));
    PetscCall(TSSetExactFinalTime(stepper, TS_EXACTFINALTIME_STEPOVER));
    PetscCall(TSSetFromOptions(stepper));
    PetscCall(TSSolve(stepper, u));
    PetscCall(VecNorm(u, NORM_2, &norm));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%.17g\n", (double)norm));
    PetscCall(TSDestroy(&stepper));
    PetscCall(VecDestroy(&u));
    PetscCall(DMDestroy(&grid));
    PetscCall(PetscFinalize());
    return 0;
}
