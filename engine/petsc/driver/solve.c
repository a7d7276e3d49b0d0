/* Runs the KSP, and holds its answer to the rule of Residua's own solvers: the true residual and the error must both be
 * small. Until they are, the same KSP solves for corrections. A correction's size is also the measure of the error. */
#include "engine/petsc/driver/driver.h"
#include "engine/recorder/petsc/methods.h"

#include <math.h>
#include <sys/file.h>

typedef struct {
    Residua* r;
    System* system;
    KSP ksp;
    Vec residual, correction, iterate, work; /* the last two are made when they are first needed */
    int isDirect, hasTrueNorm, buildsIterates, buildsByPreconditioner, takesFrames;

    enum { solving, correcting, checking } phase; /* a check's iterations and time are not the run's */
    int64_t iterations;                           /* before this KSPSolve */
    double normScale, lastNorm, firstNorm;
    double setUpSeconds, seconds, resumedAt;

    Vec waypoint; /* an iterate shortly before the end, or null */
    double waypointResidual, waypointNorm;

    const char* gate; /* a file with the iteration to wait at, or -1 to cancel, and whether to take a frame there */
    int64_t allowed[2];
    double gateReadAt;
    int hasSeenOwner;
} Solve;

static Vec made(const Solve* s, Vec* vector) {
    if (!*vector)
        VecDuplicate(s->system->b, vector);
    return *vector;
}

static int isCancelled(const Solve* s) {
    return s->allowed[0] < 0;
}

/* Residua locks a file for as long as it lives, since a launcher that is a script would not pass its death on. A lock
 * that this node has never seen tells nothing. */
static int isOrphan(Solve* s) {
    FILE* file = textOption("owner") ? fopen(textOption("owner"), "r") : NULL;
    const int isFree = file && flock(fileno(file), LOCK_SH | LOCK_NB) == 0;
    if (file)
        fclose(file);
    s->hasSeenOwner |= !isFree;
    return isFree && s->hasSeenOwner;
}

/* Rank 0 reads the gate and tells the others. They wait asleep, where MPI would spin. */
static void passGate(Solve* s, int64_t iteration) {
    if (s->gate && iteration >= s->allowed[0] && !isCancelled(s)) {
        MPI_Barrier(WORLD); /* every rank's frame is written */
        residuaPut(&s->r->notes, "stands", residuaInt64, &iteration, 1);
        residuaLog(s->r);
    }
    for (useconds_t nap = 100; s->gate && !isCancelled(s); nap = PetscMin(nap + nap / 4, 5000)) {
        if (s->r->rank == 0 && (iteration >= s->allowed[0] || residuaNow() > s->gateReadAt + 0.02)) {
            FILE* file = fopen(s->gate, "rb");
            if (!file || fread(s->allowed, sizeof s->allowed, 1, file) != 1 || isOrphan(s))
                s->allowed[0] = -1;
            if (file)
                fclose(file);
            s->gateReadAt = residuaNow();
        }
        MPI_Bcast(s->allowed, 2, MPI_INT64_T, 0, WORLD);
        if (iteration < s->allowed[0])
            return;
        usleep(nap);
    }
}

/* The KSP's present x. */
static Vec presentIterate(Solve* s) {
    PetscBool isCg;
    PetscObjectTypeCompare((PetscObject)s->ksp, KSPCG, &isCg);
    if (isCg && s->phase == solving) /* it updates x itself, which saves a copy */
        return s->system->x;
    KSPBuildSolution(s->ksp, made(s, &s->iterate), NULL);
    if (s->phase != solving)
        VecAXPY(s->iterate, 1, s->system->x);
    return s->iterate;
}

/* Whole frames come at powers of 2. A picture costs the ranks about an iteration, so those come at powers of 4; and
 * from 16 on if x takes the preconditioner to build, which may be most of a short solve. */
static int hasFrame(const Solve* s, int64_t iteration) {
    const int64_t without = 0x2aaaaaaaaaaaaaaa | (s->buildsByPreconditioner ? 15 : 0);
    return (iteration & (iteration - 1)) == 0 && (s->r->readerHasMatrix || (iteration & without) == 0);
}

/* `x` is null if the KSP has it. */
static void noteIteration(Solve* s, int64_t iteration, double norm, Vec x) {
    const int isAsked = iteration == s->allowed[0] && s->allowed[1];
    const int isDue = iteration > s->r->lastIteration && (isAsked || hasFrame(s, iteration));
    const double times[] = {s->setUpSeconds, s->seconds}, *values = NULL;
    x = !s->takesFrames || !isDue ? NULL : x ? x : s->buildsIterates ? presentIterate(s) : NULL;
    if (x)
        VecGetArrayRead(x, &values);
    s->r->every = isAsked;
    residuaPut(&s->r->notes, "times", residuaDouble, times, 2);
    residuaIteration(s->r, iteration, s->lastNorm = norm, valuesOf(x, values), NULL);
    if (x)
        VecRestoreArrayRead(x, &values);
    if (x && !s->r->readerHasMatrix) {
        const int isZero = iteration == 0 && !s->system->hasStart;
        if (!isZero)
            findResidual(s->system, x, made(s, &s->work));
        notePicture(s->r, s->system, iteration, x, isZero ? s->system->b : s->work);
    }
    passGate(s, iteration);
}

static void takeWaypoint(Solve* s) {
    VecCopy(presentIterate(s), made(s, &s->waypoint));
    findResidual(s->system, s->waypoint, s->residual);
    VecNorm(s->residual, NORM_2, &s->waypointResidual);
    s->waypointResidual /= s->system->load;
}

static PetscErrorCode giveUp(KSP ksp, PetscInt step, PetscReal norm, KSPConvergedReason* reason, void* context) {
    (void)ksp, (void)step, (void)norm, (void)context;
    *reason = KSP_DIVERGED_ITS;
    return 0;
}

static PetscErrorCode monitor(KSP ksp, PetscInt step, PetscReal norm, void* context) {
    Solve* s = context;
    s->seconds += s->phase == checking ? 0 : residuaNow() - s->resumedAt;
    if (step == 0) { /* a correction's preconditioned norm goes on from where the curve stands */
        s->firstNorm = norm;
        s->normScale = s->phase == solving || s->hasTrueNorm || norm == 0 ? 1 : s->lastNorm / norm;
    }
    if (s->phase == solving && s->system->isPlain && s->buildsIterates && !s->waypoint && step > 0 &&
        norm < s->waypointNorm * s->firstNorm)
        takeWaypoint(s);
    if (s->phase == checking)
        passGate(s, -1);
    else
        noteIteration(s, s->iterations + step, s->normScale * norm, NULL);
    if (isCancelled(s))
        KSPSetConvergenceTest(ksp, giveUp, NULL, NULL);
    s->resumedAt = s->phase == checking ? s->resumedAt : residuaNow();
    return 0;
}

/* Returns its iterations. */
static int64_t runKsp(Solve* s, Vec b, Vec x) {
    PetscInt steps;
    s->resumedAt = residuaNow();
    KSPSolve(s->ksp, b, x);
    KSPGetIterationNumber(s->ksp, &steps);
    if (s->phase != checking) {
        s->seconds += residuaNow() - s->resumedAt;
        s->iterations += steps;
    }
    return steps;
}

/* Solves for the error of x, whose residual is at hand. Returns the accuracy that x would have with it. */
static Accuracy correct(Solve* s, const Accuracy* accuracy, double fall, int64_t most, int64_t* steps) {
    if (accuracy->scaled > 100 * accuracy->scaledNoise && !s->system->isPlain)
        clearRounding(s->system, s->residual);
    KSPSetTolerances(s->ksp, fall, 1e-300, PETSC_DEFAULT, (PetscInt)most);
    *steps = runKsp(s, s->residual, made(s, &s->correction));
    VecWAXPY(made(s, &s->iterate), 1, s->system->x, s->correction);
    return measure(s->system, s->iterate, made(s, &s->work));
}

/* How far x has moved since the waypoint is nearly the waypoint's error. A rough load hardly excites the slow modes, so
 * that they need not move, and then the condition counts. Infinite if that tells nothing. */
static Error errorByMovement(Solve* s, const Accuracy* accuracy) {
    const double left = s->waypoint ? accuracy->residual / s->waypointResidual : 1;
    Error error = {HUGE_VAL, HUGE_VAL};
    if (left < 0.5) {
        VecAXPY(s->waypoint, -1, s->system->x);
        const Error moved = relativeSize(s->system, s->waypoint, accuracy);
        const double unmoved = accuracy->residual * fmax(1, s->system->condition / accuracy->magnitude);
        error.firm = fmax(unmoved, moved.firm * left / (1 - left));
        error.fine = fmax(accuracy->residual * moved.fine / moved.firm, moved.fine * left / (1 - left));
    }
    VecDestroy(&s->waypoint);
    return error;
}

static double backwardErrorOf(const Accuracy* accuracy) {
    return 0x1p-53 * accuracy->scaled / accuracy->scaledNoise;
}

/* How many times too large a residual is to show a wrong level behind the weakest link. */
static double blindness(const Solve* s, const Accuracy* accuracy) {
    return hasWeakLinks(s->system) ? backwardErrorOf(accuracy) / fmax(1e-14, 1e-7 * s->system->weakest) : 0;
}

/* A correction that leaves the scaled residual as it was has not seen the light rows, and shows nothing. One
 * that stalls has found only a part of the error, and what it leaves is held to a large condition. */
static Error errorByCorrection(Solve* s, const Accuracy* before, const Accuracy* after) {
    const double unexplained = before->scaled > 100 * before->scaledNoise ? before->scaled : 0;
    const double unseen = blindness(s, after) > 1 ? 1e-4 * blindness(s, after) : 0;
    KSPConvergedReason reason;
    KSPGetConvergedReason(s->ksp, &reason);
    const double stalled = reason < 0 && unexplained > 0 ? 1e7 * backwardErrorOf(after) : 0;
    const double least = fmax(fmax(unseen, stalled), unexplained * (after->scaled < 0.5 * before->scaled ? 1 : 1e4));
    const Error size = relativeSize(s->system, s->correction, before);
    return (Error){fmax(size.firm, least), fmax(size.fine, least)};
}

/* What is still wrong when the rest is right to its rounding is noise. */
static int isSettled(Error error, double aim) {
    return error.firm <= aim && (error.fine <= aim || error.firm < 1e-14);
}

/* Returns the error of x as it leaves it, or NaN if the iterations ran out or it was cancelled. */
static double refine(Solve* s, Accuracy* accuracy, int64_t limit) {
    enum { mostRounds = 10 };
    const double tolerance = numberOption("tolerance", 1e-8), aim = numberOption("error", 1e-6);
    const int goesOn = !textOption("as_it_is");
    const int64_t patience = 50 + 2 * s->iterations;
    Error error = accuracy->residual == 0 ? (Error){0, 0} : errorByMovement(s, accuracy);
    double lastError = HUGE_VAL;
    int canLowerResidual = goesOn;
    for (int round = 1;; ++round) {
        const int fallsShort = canLowerResidual && accuracy->residual + 0x1p-53 * accuracy->magnitude > tolerance &&
                               accuracy->residual > 1e-15 * accuracy->magnitude && round < mostRounds;
        if (!fallsShort && isSettled(error, aim))
            return error.firm;
        if (fallsShort && s->iterations >= limit)
            return NAN;
        s->phase = fallsShort ? correcting : checking;
        const double fall =
            fallsShort ? fmin(0.1, 0.3 * tolerance / accuracy->residual) : 1 / fmax(1e4, 3 * blindness(s, accuracy));
        int64_t steps, most = round > 1 ? PetscMax(patience, 2000) : patience;
        const Accuracy after =
            correct(s, accuracy, fall, fallsShort ? PetscMin(most, limit - s->iterations) : most, &steps);
        if (isCancelled(s))
            return NAN;
        if (fallsShort) {
            canLowerResidual = after.residual < 0.5 * accuracy->residual;
            /* The last error bounds this one, if it was known. */
            if (!(after.residual < accuracy->residual)) {
                findResidual(s->system, s->system->x, s->residual);
                continue;
            }
        } else {
            const double seconds = residuaNow() - s->resumedAt;
            error = errorByCorrection(s, accuracy, &after);
            if (isSettled(error, aim) || !goesOn || !(error.firm < 0.5 * lastError) || !isfinite(after.residual) ||
                round >= mostRounds || s->iterations + steps > limit)
                return error.firm;
            const double heldBack[] = {(double)s->iterations, error.fine};
            lastError = error.firm;
            residuaPut(&s->r->notes, "held_back", residuaDouble, heldBack, 2);
            s->seconds += seconds;
            s->iterations += steps;
        }
        const double norm = s->hasTrueNorm ? after.residual * s->system->load
                                           : s->lastNorm * (fallsShort ? 1 : after.scaled / accuracy->scaled);
        VecCopy(s->iterate, s->system->x);
        VecCopy(s->work, s->residual);
        *accuracy = after;
        noteIteration(s, s->iterations, norm, s->system->x);
    }
}

/* Options may define the splits themselves. */
static void giveFields(const Solve* s, PC pc) {
    const System* system = s->system;
    PetscBool splits, detects, lists;
    PetscObjectTypeCompare((PetscObject)pc, PCFIELDSPLIT, &splits);
    PetscOptionsHasName(NULL, NULL, "-pc_fieldsplit_detect_saddle_point", &detects);
    PetscOptionsHasName(NULL, NULL, "-pc_fieldsplit_0_fields", &lists);
    for (int field = 0; splits && !detects && !lists && system->fieldOf && field < system->fields; ++field) {
        PetscInt *rows = allocate((size_t)system->rows, sizeof *rows), count = 0;
        for (PetscInt row = 0; row < system->rows; ++row)
            if (system->fieldOf[row] == field)
                rows[count++] = system->first + row;
        IS set;
        ISCreateGeneral(WORLD, count, rows, PETSC_COPY_VALUES, &set);
        PCFieldSplitSetIS(pc, NULL, set);
        ISDestroy(&set);
        free(rows);
    }
}

static void noteSolver(Solve* s, PC pc) {
    KSPType method;
    PCType preconditioner;
    KSPNormType norm;
    char name[128], version[64];
    KSPGetType(s->ksp, &method);
    PCGetType(pc, &preconditioner);
    KSPGetNormType(s->ksp, &norm);
    s->isDirect = strcmp(method, KSPPREONLY) == 0 || strcmp(method, "none") == 0;
    s->hasTrueNorm = s->isDirect || norm == KSP_NORM_UNPRECONDITIONED;
    s->buildsIterates = hasRightIterates(method);
    PCSide side;
    KSPGetPCSide(s->ksp, &side);
    s->buildsByPreconditioner = side == PC_RIGHT && strcmp(method, KSPFGMRES) != 0;
    MatSolverType package = NULL;
    if (s->isDirect && (strcmp(preconditioner, PCLU) == 0 || strcmp(preconditioner, PCCHOLESKY) == 0))
        PCFactorGetMatSolverType(pc, &package);
    snprintf(name, sizeof name, "%s+%s", package ? preconditioner : method, package ? package : preconditioner);
    snprintf(version, sizeof version, "%d.%d.%d", PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, PETSC_VERSION_SUBMINOR);
    residuaPutText(&s->r->notes, "version", version);
    residuaSolver(s->r, "PETSc", name, "", s->hasTrueNorm ? "" : nameOfNorm(norm), numberOption("tolerance", 1e-8), 0);
}

static void setUp(Solve* s) {
    System* system = s->system;
    const PetscInt* starts;
    const double* b;
    PC pc;
    residuaBegin(s->r, 0, 0);
    VecGetArrayRead(system->b, &b);
    residuaLoad(s->r, b, system->first, system->rows);
    VecRestoreArrayRead(system->b, &b);
    MatGetOwnershipRanges(system->a, &starts);
    residuaPut(&s->r->notes, "starts", (ResiduaType)sizeof(PetscInt), starts, (size_t)s->r->ranks + 1);
    residuaLog(s->r);

    const double begun = residuaNow();
    KSPCreate(WORLD, &s->ksp);
    KSPSetOperators(s->ksp, system->a, system->a);
    KSPSetFromOptions(s->ksp);
    PetscBool scales;
    KSPGetDiagonalScale(s->ksp, &scales);
    KSPSetDiagonalScaleFix(s->ksp, PETSC_TRUE); /* or the answer would be checked against the scaled system */
    KSPGetPC(s->ksp, &pc);
    giveFields(s, pc);
    KSPSetUp(s->ksp);
    KSPSetUpOnBlocks(s->ksp);
    s->setUpSeconds = residuaNow() - begun;
    noteSolver(s, pc);
    s->buildsIterates = s->buildsIterates && !scales;
    if (!s->isDirect)
        KSPMonitorSet(s->ksp, monitor, s, NULL);
    if (system->hasStart)
        KSPSetInitialGuessNonzero(s->ksp, s->isDirect ? PETSC_FALSE : PETSC_TRUE);
}

static void noteUnusedOptions(Residua* r) {
    PetscInt count;
    char **names, **values;
    PetscOptionsLeftGet(NULL, &count, &names, &values);
    for (PetscInt k = 0; k < count; ++k)
        residuaPutText(&r->notes, "unused", names[k]);
    PetscOptionsLeftRestore(NULL, &count, &names, &values);
}

/* Such as "DIVERGED_PC_FAILED (FACTOR_NUMERIC_ZEROPIVOT)". */
static void nameReason(const Solve* s, KSPConvergedReason reason, char* words, size_t room) {
    PC pc;
    PCFailedReason failure;
    KSPGetPC(s->ksp, &pc);
    PCGetFailedReason(pc, &failure);
    if (failure == PC_FACTOR_OUTMEMORY)
        stop("memory", "the factorisation found no room");
    snprintf(words, room, failure > 0 ? "%s (%s)" : "%s", KSPConvergedReasons[reason], PCFailedReasons[failure]);
}

static void end(Solve* s, const Accuracy* accuracy, double error, ResiduaEnding ending, const char* reason) {
    const System* system = s->system;
    const double figures[] = {accuracy->residual, accuracy->magnitude, error}, times[] = {s->setUpSeconds, s->seconds};
    const double* x;
    if (s->phase != solving)
        findResidual(system, system->x, s->residual);
    if (!s->r->readerHasMatrix)
        notePicture(s->r, system, s->iterations, system->x, s->residual);
    noteRanks(s->r, system, s->residual);
    residuaPut(&s->r->notes, "accuracy", residuaDouble, figures, 3);
    residuaPut(&s->r->notes, "times", residuaDouble, times, 2);
    residuaLog(s->r);
    VecGetArrayRead(system->x, &x);
    residuaEnd(s->r, s->iterations, ending, reason, valuesOf(system->x, x), NULL);
    VecRestoreArrayRead(system->x, &x);
}

void solve(Residua* r, System* system) {
    Solve s = {.r = r, .system = system, .takesFrames = textOption("frames") != NULL, .gate = textOption("gate")};
    KSPConvergedReason reason;
    PetscInt limit;
    char words[128];
    made(&s, &s.residual);
    setUp(&s);
    KSPGetTolerances(s.ksp, &s.waypointNorm, NULL, NULL, &limit);
    s.waypointNorm *= 1e3;
    if (s.isDirect)
        noteIteration(&s, 0, system->load, system->x);
    runKsp(&s, system->b, system->x);
    KSPGetConvergedReason(s.ksp, &reason);
    nameReason(&s, reason, words, sizeof words);
    noteUnusedOptions(r);
    residuaPutText(&r->notes, "solved", words);
    residuaLog(r);
    Accuracy accuracy = measure(system, system->x, s.residual);
    if (s.isDirect)
        noteIteration(&s, s.iterations, accuracy.residual * system->load, NULL);

    double error = NAN;
    ResiduaEnding ending = endingOfReason(words);
    if (reason > 0 && isfinite(accuracy.residual) && !isCancelled(&s)) {
        KSPMonitorCancel(s.ksp); /* the user's monitors and viewers are for the solve itself */
        KSPResetViewers(s.ksp);
        KSPSetErrorIfNotConverged(s.ksp, PETSC_FALSE);
        KSPSetInitialGuessNonzero(s.ksp, PETSC_FALSE);
        if (!s.isDirect)
            KSPMonitorSet(s.ksp, monitor, &s, NULL);
        error = refine(&s, &accuracy, limit);
        ending = isnan(error) ? residuaAtLimit : ending;
    }
    end(&s, &accuracy, error, isCancelled(&s) && isnan(error) ? residuaUnsaid : ending, words);
    KSPDestroy(&s.ksp);
}
