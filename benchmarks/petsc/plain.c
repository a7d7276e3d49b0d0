/* A plain PETSc program, to set the driver against. `plain N OPTIONS` solves poisson3d:N, and `plain FILE OPTIONS` the
 * matrix in a PETSc binary file, both for a load of ones. */
#include <petscksp.h>

static PetscErrorCode makePoisson(PetscInt n, Mat* a) {
    const PetscInt stride[] = {1, n, n * n};
    PetscInt first, end;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, n * n * n, n * n * n, 7, NULL, 3, NULL, a));
    PetscCall(MatGetOwnershipRange(*a, &first, &end));
    for (PetscInt row = first; row < end; ++row) {
        PetscInt columns[7], count = 0;
        PetscScalar values[7];
        for (int axis = 2; axis >= 0; --axis)
            if (row / stride[axis] % n > 0)
                columns[count++] = row - stride[axis];
        columns[count++] = row;
        for (int axis = 0; axis < 3; ++axis)
            if (row / stride[axis] % n + 1 < n)
                columns[count++] = row + stride[axis];
        for (PetscInt k = 0; k < count; ++k)
            values[k] = columns[k] == row ? 6 : -1;
        PetscCall(MatSetValues(*a, 1, &row, count, columns, values, INSERT_VALUES));
    }
    PetscCall(MatAssemblyBegin(*a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*a, MAT_FINAL_ASSEMBLY));
    return 0;
}

static PetscErrorCode load(const char* path, Mat* a) {
    PetscViewer file;
    PetscCall(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &file));
    PetscCall(MatCreate(PETSC_COMM_WORLD, a));
    PetscCall(MatLoad(*a, file));
    return PetscViewerDestroy(&file);
}

int main(int argc, char** argv) {
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscInt iterations;
    Mat a;
    Vec b, x;
    KSP ksp;
    PetscCall(atoi(argv[1]) > 0 ? makePoisson(atoi(argv[1]), &a) : load(argv[1], &a));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d\n", (int)iterations));
    return PetscFinalize();
}
