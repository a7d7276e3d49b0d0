/* The library that `residua watch` preloads. It stands in for a few of PETSc's functions, calls the real ones, and
 * records the outermost linear solves. Whatever is collective here is decided by what all ranks know alike. */
#include "engine/recorder/petsc/methods.h"
#include "engine/recorder/petsc/petsc.h"

#include <stdatomic.h>

#define EXPORTED __attribute__((visibility("default")))

static Residua* recorder;
static int appliesShells;        /* whether the program's own operators may be called */
static atomic_flag isTaken;      /* by a thread's solve */
static _Thread_local int depth;  /* of solves and set-ups: GAMG's estimates of eigenvalues are solves too */
static _Thread_local int isBusy; /* the recorder itself is calling PETSc */
static _Thread_local Object stepper, newton;
static Int nonlinearSolves;

/* The solve that is being recorded. */
static _Thread_local struct {
    Object ksp, work, product;
    void* communicator;
    int hasLoad, isDescribed, canMultiply, hasIterates;
} solve;

static void enter(void) {
    isBusy = 1;
    CALL(PetscPushErrorHandler, petscSymbol("PetscReturnErrorHandler"), NULL);
}

static void leave(void) {
    CALL(PetscPopErrorHandler);
    isBusy = 0;
}

/* MPI's constants differ between libraries, so PETSc does the sum: as the 1-norms of a vector's components. */
static void sumOverRanks(Residua* r, double* values, int count) {
    double scalars[64] = {0};
    Object vector = NULL;
    for (int k = 0; k < count; ++k)
        scalars[k * r->parts] = values[k];
    if (CALL(VecCreateMPIWithArray, solve.communicator, (Int)count, (Int)count, (Int)count * r->ranks, scalars,
             &vector) ||
        CALL(VecStrideNormAll, vector, (Int)0, values))
        residuaStop(r, "its PETSc cannot sum over the ranks");
    CALL(VecDestroy, &vector);
}

/* Open MPI passes the environment only to the ranks on its own node. Those would wait for the others for ever. */
static int mayLackRanks(void) {
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    return all && here && strcmp(all, here) != 0 && !getenv("RESIDUA_ON_ALL_NODES");
}

static void closeRecorder(void) {
    Residua* closing = recorder;
    recorder = NULL;
    residuaClose(closing);
}

static void openRecorder(void) {
    static int hasTried;
    if (hasTried++ || !(recorder = residuaOpen(NULL)))
        return;
    const char* obstacle = mayLackRanks()
                               ? "on several nodes, give Open MPI's launcher -x LD_PRELOAD -x PYTHONPATH "
                                 "-x RESIDUA_RECORDING -x RESIDUA_BUDGET -x RESIDUA_FRAMES -x RESIDUA_SHELLS "
                                 "-x RESIDUA_ON_ALL_NODES=1"
                               : examinePetsc();
    if (obstacle) {
        residuaStop(recorder, obstacle);
        closeRecorder();
        return;
    }
    recorder->parts = (int)(scalarBytes / sizeof(double));
    recorder->sum = sumOverRanks;
    appliesShells = atoi(getenv("RESIDUA_SHELLS") ?: "0");
    atexit(closeRecorder);
}

static void noteSolver(void) {
    const char* pc = TEXT(PCGetType, OBJECT(KSPGetPC, solve.ksp));
    const int norm = solve.isDescribed ? ENUM(KSPGetNormType, solve.ksp) : 2; /* to ask is to settle it */
    double rtol = 0, atol = 0;
    char method[128];
    CALL(KSPGetTolerances, solve.ksp, &rtol, &atol, NULL, NULL);
    snprintf(method, sizeof method, "%s%s%s", GET(const char*, KSPGetType, solve.ksp) ?: "ksp", *pc ? "+" : "", pc);
    residuaSolver(recorder, "PETSc", method, TEXT(KSPGetOptionsPrefix, solve.ksp), nameOfNorm(norm), rtol, atol);
}

static void takeLoad(Object b) {
    Int first = 0, end = 0;
    const double* values = NULL;
    if (!b || CALL(VecGetOwnershipRange, b, &first, &end) || CALL(VecGetArrayRead, b, &values))
        return;
    residuaLoad(recorder, values, first, end - first);
    CALL(VecRestoreArrayRead, b, &values);
    solve.hasLoad = 1;
}

/* PETSc solves for the part of b that lies in the range of A. */
static void projectLoad(Object space) {
    size_t count = 0;
    double *b = residuaFind(&recorder->vectors, "b", &count), *values = OBJECT(VecGetArray, solve.work);
    if (b && values)
        memcpy(values, b, count * sizeof *b);
    CALL(VecRestoreArray, solve.work, &values);
    if (CALL(MatNullSpaceRemove, space, solve.work) == 0)
        takeLoad(solve.work);
}

/* Whether the present iterate can be had, and without running the program's own code unasked. */
static int buildsIterates(Object pc) {
    const char* method = TEXT(KSPGetType, solve.ksp);
    const int appliesPc = ENUM(KSPGetPCSide, solve.ksp) != 0 && strcmp(method, "fgmres") != 0;
    if (appliesPc && !appliesShells && (!solve.canMultiply || isType(pc, "shell") || isType(pc, "python")))
        return 0;
    return hasRightIterates(method);
}

/* Only after the set-up: with a DM, neither the operators nor b exist before. */
static void describeSolve(void) {
    Object a = NULL, p = NULL, pc = OBJECT(KSPGetPC, solve.ksp), b = OBJECT(KSPGetRhs, solve.ksp);
    Int hasA = 0, hasP = 0, rows = 0, columns = 0;
    solve.isDescribed = 1;
    noteSolver();
    if (CALL(KSPGetOperatorsSet, solve.ksp, &hasA, &hasP) == 0 && hasA && hasP)
        CALL(KSPGetOperators, solve.ksp, &a, &p);
    if (!solve.hasLoad)
        takeLoad(b);
    const int isPlain =
        a && b && CALL(MatGetSize, a, &rows, &columns) == 0 && rows == columns && !ENUM(KSPGetDiagonalScale, solve.ksp);
    solve.canMultiply = isPlain && (hasEntries(a) || (appliesShells && !ENUM(MatGetFactorType, a))) &&
                        CALL(VecDuplicate, b, &solve.work) == 0;
    recorder->onlyPreconditioner = solve.canMultiply && !hasEntries(a);
    takeMatrix(recorder, !solve.canMultiply ? NULL : hasEntries(a) ? a : hasEntries(p) ? p : NULL, a, p);
    if (solve.canMultiply) {
        takeLayout(recorder, pc, hasEntries(a) ? a : p);
        if (OBJECT(MatGetTransposeNullSpace, a))
            projectLoad(OBJECT(MatGetTransposeNullSpace, a));
    }
    solve.hasIterates = solve.canMultiply && buildsIterates(pc);
}

/* Sets `product`, which it makes if need be, to A x. Returns it, or null. */
static Object multiply(Object x, Object* product) {
    Object a = NULL;
    CALL(KSPGetOperators, solve.ksp, &a, NULL);
    if (!*product)
        CALL(VecDuplicate, solve.work, product);
    return *product && CALL(MatMult, a, x, *product) == 0 ? *product : NULL;
}

static void release(Object vector, const double* values) {
    if (vector)
        CALL(VecRestoreArrayRead, vector, &values);
}

static void noteIteration(Int iteration, double norm) {
    Object x = NULL, product = NULL;
    if (!solve.isDescribed)
        describeSolve();
    if (residuaWantsFrame(recorder, iteration) && solve.hasIterates) {
        if (isType(solve.ksp, "cg")) /* it updates x itself, which saves a copy */
            x = OBJECT(KSPGetSolution, solve.ksp);
        else if (CALL(KSPBuildSolution, solve.ksp, solve.work, NULL) == 0)
            x = solve.work;
        product = x && recorder->onlyPreconditioner ? multiply(x, &solve.product) : NULL;
    }
    const double *values = OBJECT(VecGetArrayRead, x), *products = OBJECT(VecGetArrayRead, product);
    residuaIteration(recorder, iteration, norm, valuesOf(x, values), valuesOf(product, products));
    release(x, values);
    release(product, products);
}

static void beginSolve(Object ksp, Object b) {
    memset(&solve, 0, sizeof solve);
    solve.ksp = ksp;
    solve.communicator = OBJECT(PetscObjectGetComm, ksp);
    recorder->rank = 0;
    recorder->ranks = 1;
    CALL(MPI_Comm_rank, solve.communicator, &recorder->rank); /* a PETSc without MPI has neither */
    CALL(MPI_Comm_size, solve.communicator, &recorder->ranks);
    residuaBegin(recorder,
                 stepper  ? INT(TSGetStepNumber, stepper) + 1
                 : newton ? nonlinearSolves
                          : 0,
                 newton ? INT(SNESGetIterationNumber, newton) + 1 : 0);
    noteSolver();
    takeLoad(b); /* now, since x may take its place */
}

static void endSolve(Object x, int error) {
    enum { notConverged = 91 };
    const int hasReason = error == 0 || (error == notConverged && ENUM(KSPGetConvergedReason, solve.ksp) < 0);
    const char* words = NULL;
    char reason[256];
    if (!hasReason)
        CALL(PetscErrorMessage, (Int)error, &words, NULL);
    snprintf(reason, sizeof reason, "%s", hasReason ? TEXT(KSPGetConvergedReasonString, solve.ksp) : words ?: "error");
    if (error != 0 && error != notConverged && recorder->ranks > 1) {
        residuaAbandon(recorder, reason);
        return; /* even destroying a vector may be collective */
    }
    if (!solve.isDescribed)
        describeSolve();
    x = !hasReason || !solve.canMultiply ? NULL : x ?: OBJECT(KSPGetSolution, solve.ksp);
    Object product = x ? multiply(x, &solve.work) : NULL;
    const double *values = OBJECT(VecGetArrayRead, x), *products = OBJECT(VecGetArrayRead, product);
    residuaEnd(recorder, INT(KSPGetIterationNumber, solve.ksp), hasReason ? endingOfReason(reason) : residuaFailed,
               reason, valuesOf(x, values), valuesOf(product, products));
    release(x, values);
    release(product, products);
    CALL(VecDestroy, &solve.work);
    CALL(VecDestroy, &solve.product);
}

EXPORTED int KSPSolve(Object ksp, Object b, Object x) {
    const int isOuter = depth++ == 0 && ksp && !atomic_flag_test_and_set(&isTaken);
    if (isOuter)
        openRecorder();
    if (isOuter && recorder) {
        enter();
        beginSolve(ksp, b);
        leave();
    }
    const int error = CALL(KSPSolve, ksp, b, x);
    if (isOuter && recorder) {
        enter();
        endSolve(x, error);
        solve.ksp = NULL;
        leave();
    }
    if (isOuter)
        atomic_flag_clear(&isTaken);
    --depth;
    return error;
}

/* A monitor of PETSc's own kind would take one of its five places, and change what Richardson does. */
EXPORTED int KSPMonitor(Object ksp, Int iteration, double norm) {
    if (isBusy) /* an inner solve that only the recorder has caused prints nothing */
        return 0;
    if (ksp == solve.ksp && recorder) {
        enter();
        noteIteration(narrowed(iteration), norm);
        leave();
    }
    return CALL(KSPMonitor, ksp, iteration, norm);
}

EXPORTED int KSPConvergedReasonViewFromOptions(Object ksp) {
    return isBusy ? 0 : CALL(KSPConvergedReasonViewFromOptions, ksp);
}

EXPORTED int PCSetUp(Object pc) {
    ++depth;
    const int error = CALL(PCSetUp, pc);
    --depth;
    return error;
}

EXPORTED int SNESSolve(Object snes, Object b, Object x) {
    Object outer = newton;
    nonlinearSolves += !outer;
    newton = outer ?: snes;
    const int error = CALL(SNESSolve, snes, b, x);
    newton = outer;
    return error;
}

EXPORTED int TSStep(Object ts) {
    Object outer = stepper;
    stepper = outer ?: ts;
    const int error = CALL(TSStep, ts);
    stepper = outer;
    return error;
}
