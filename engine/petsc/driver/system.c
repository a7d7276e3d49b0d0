/* Assembles this rank's share of the system, with all that is known of its unknowns. */
#include "engine/petsc/driver/driver.h"

#include <math.h>

/* Refuses at once what a node cannot hold, which would else stall all its programs until one is killed. */
static void requireRoom(const System* system, double entries) {
    enum { fewestVectors = 6 };
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double bytes = entries * (8 + sizeof(PetscInt)) + 8.0 * fewestVectors * (double)system->rows;
    MPI_Comm node;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_SUM, node);
    MPI_Comm_free(&node);
    if (bytes > memory)
        stop("room", "a node's share needs at least %.0f GB, and it has %.0f GB", bytes / 1e9, memory / 1e9);
}

static void preallocate(System* system, Rows* rows, PetscInt* columns, PetscInt blockSize) {
    PetscInt* own = allocate((size_t)system->rows, sizeof *own);
    PetscInt* others = allocate((size_t)system->rows, sizeof *others);
    double entries = 0;
    rewindRows(rows);
    for (PetscInt row = 0; row < system->rows; ++row) {
        const PetscInt count = nextRow(rows, columns, NULL), diagonal = system->first + row;
        own[row] = 1;
        for (PetscInt k = 0; k < count; ++k)
            if (columns[k] < system->first || columns[k] >= system->first + system->rows)
                ++others[row];
            else
                own[row] += columns[k] != diagonal && own[row] < system->rows;
        entries += (double)count + 1;
    }
    if (entries > (double)PETSC_MAX_INT)
        stop("input", "a rank's %.3g entries need more ranks, or a PETSc with 64-bit indices", entries);
    MatCreate(WORLD, &system->a);
    MatSetSizes(system->a, system->rows, system->rows, system->size, system->size);
    MatSetBlockSize(system->a, blockSize);
    MatSetType(system->a, MATAIJ);
    MatSetFromOptions(system->a);
    MatSeqAIJSetPreallocation(system->a, 0, own);
    MatMPIAIJSetPreallocation(system->a, 0, own, 0, others);
    MatSetUp(system->a);
    MatSetOption(system->a, MAT_NO_OFF_PROC_ENTRIES, PETSC_TRUE);
    free(own);
    free(others);
}

static Survey fill(System* system, Rows* rows, PetscInt* columns, double* values) {
    Survey survey = beginSurvey();
    system->rowSizes = allocate((size_t)system->rows, sizeof(double));
    rewindRows(rows);
    for (PetscInt row = system->first; row < system->first + system->rows; ++row) {
        PetscInt count = nextRow(rows, columns, values), k = 0;
        system->rowSizes[row - system->first] = surveyRow(&survey, row, count, columns, values);
        while (k < count && columns[k] != row)
            ++k;
        if (k == count) { /* PETSc's factorisations need a place for the diagonal */
            columns[count] = row;
            values[count++] = 0;
        }
        MatSetValues(system->a, 1, &row, count, columns, values, ADD_VALUES);
    }
    MatAssemblyBegin(system->a, MAT_FINAL_ASSEMBLY);
    MatAssemblyEnd(system->a, MAT_FINAL_ASSEMBLY);
    endSurvey(&survey);
    return survey;
}

/* Returns 0 if the option is not given, or its file has not so many vectors. */
static int load(const System* system, const char* option, int which, Vec vector) {
    double* values;
    if (!textOption(option))
        return 0;
    VecGetArray(vector, &values);
    const int isThere = readVector(textOption(option), which, system, values);
    VecRestoreArray(vector, &values);
    return isThere;
}

/* The span of a file's vectors, in the orthonormal basis that PETSc wants. Null if there are none. */
static MatNullSpace loadSpace(const System* system, const char* option) {
    enum { most = 64 };
    Vec basis[most + 1];
    MatNullSpace space = NULL;
    int count = 0;
    if (!textOption(option))
        return NULL;
    VecDuplicate(system->b, &basis[0]);
    for (int which = 0; count < most && load(system, option, which, basis[count]); ++which) {
        double left = 0, share;
        VecNormalize(basis[count], NULL);
        for (int pass = 0; pass < 2; ++pass) {
            for (int k = 0; k < count; ++k) {
                VecDot(basis[count], basis[k], &share);
                VecAXPY(basis[count], -share, basis[k]);
            }
        }
        VecNormalize(basis[count], &left);
        if (left > 1e-10)
            VecDuplicate(system->b, &basis[++count]);
    }
    if (count > 0)
        MatNullSpaceCreate(WORLD, PETSC_FALSE, count, basis, &space);
    for (int k = 0; k <= count; ++k)
        VecDestroy(&basis[k]);
    return space;
}

static void loadFields(System* system) {
    system->fields = 1;
    if (!textOption("fields"))
        return;
    double* numbers = allocate((size_t)system->rows, sizeof(double));
    system->fieldOf = allocate((size_t)system->rows, sizeof(int32_t));
    readVector(textOption("fields"), 0, system, numbers);
    for (PetscInt row = 0; row < system->rows; ++row) {
        if (numbers[row] != floor(numbers[row]) || numbers[row] < 0 || numbers[row] >= residuaMostFields)
            stop("input", "a field's number must be whole, from 0 to %d", residuaMostFields - 1);
        system->fieldOf[row] = (int32_t)numbers[row];
        system->fields = PetscMax(system->fields, system->fieldOf[row] + 1);
    }
    MPI_Allreduce(MPI_IN_PLACE, &system->fields, 1, MPI_INT, MPI_MAX, WORLD);
    free(numbers);
}

static void describeUnknowns(System* system, const Survey* survey) {
    MatNullSpace modes = loadSpace(system, "modes");
    if (modes)
        MatSetNearNullSpace(system->a, modes);
    MatNullSpaceDestroy(&modes);
    system->null = loadSpace(system, "null");
    if (!system->null && survey->sums.unbalanced == 0)
        MatNullSpaceCreate(WORLD, PETSC_TRUE, 0, NULL, &system->null);
    if (system->null)
        MatSetNullSpace(system->a, system->null);
    if (system->null && textOption("symmetric"))
        MatSetTransposeNullSpace(system->a, system->null);
    loadFields(system);
}

void makeSystem(System* system) {
    Rows* rows = openRows(system->shape);
    const int64_t size = system->shape[0] * system->shape[1] * system->shape[2];
    PetscInt blockSize = (PetscInt)numberOption("block_size", 1);
    if (size > PETSC_MAX_INT)
        stop("input", "%.3g unknowns need a PETSc with 64-bit indices", (double)size);
    if (blockSize < 1 || size % blockSize != 0)
        stop("input", "the unknowns are no multiple of the block size");
    system->size = (PetscInt)size;
    system->rows = PETSC_DECIDE;
    PetscSplitOwnershipBlock(WORLD, blockSize, &system->rows, &system->size);
    MPI_Scan(&system->rows, &system->first, 1, MPIU_INT, MPI_SUM, WORLD);
    system->first -= system->rows;

    double entries;
    const size_t longest = (size_t)chooseRows(rows, system->first, system->rows, &entries) + 1;
    requireRoom(system, entries);
    PetscInt* columns = allocate(longest, sizeof *columns);
    double *values = allocate(longest, sizeof *values), *b;
    preallocate(system, rows, columns, blockSize);
    const Survey survey = fill(system, rows, columns, values);
    free(columns);
    free(values);
    /* SBAIJ stores the blocks on the diagonal whole. */
    if (survey.sums.above > 0 && survey.sums.below < survey.sums.above / 4 && survey.sums.below <= 4.0 * (double)size &&
        textOption("matrix") && !textOption("general"))
        stop("input", "the file seems to hold only an upper triangle, as SBAIJ saves it; save it as AIJ, or give "
                      "--as petsc-general if that is the whole matrix");

    MatCreateVecs(system->a, &system->x, &system->b);
    VecGetArray(system->b, &b);
    closeRows(rows, b);
    VecRestoreArray(system->b, &b);
    load(system, "rhs", 0, system->b);
    VecNorm(system->b, NORM_2, &system->load);
    system->hasStart = system->load > 0 && load(system, "start", 0, system->x);
    describeUnknowns(system, &survey);
    judgeMatrix(system, &survey);
}
