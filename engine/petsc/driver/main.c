/* Starts MPI and the recording, and ends them, also after a fault. */
#include "engine/petsc/driver/driver.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>

static const char* folder;

/* Returns null if another process has made it. */
static FILE* createOnce(const char* name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "wx");
}

void stop(const char* kind, const char* format, ...) {
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    FILE* file = folder ? createOnce("fault") : NULL;
    if (file) {
        fprintf(file, "%s\n%s", kind, cause);
        fclose(file);
    } else {
        sleep(1); /* for the rank that is writing it */
    }
    fprintf(stderr, "residua: %s\n", cause);
    MPI_Abort(WORLD, 1);
    _exit(1);
}

static PetscErrorCode stopAtError(MPI_Comm communicator, int line, const char* function, const char* file,
                                  PetscErrorCode code, PetscErrorType type, const char* message, void* context) {
    const char* general = "";
    if (code == PETSC_ERR_SIG) /* a crash, of which PETSc tells itself */
        return code;
    PetscErrorMessage(code, &general, NULL);
    if (code == PETSC_ERR_MEM) /* which has sizes in place of a message in some versions */
        stop("memory", "an allocation failed in %s", function);
    stop("petsc", "%s", message && strlen(message) > 1 ? message : general ? general : function);
}

void* allocate(size_t count, size_t bytesEach) {
    void* memory = calloc(count + 1, bytesEach);
    if (!memory)
        stop("memory", "%.0f bytes more were needed", (double)count * (double)bytesEach);
    return memory;
}

void sumOverRanks(double* values, int count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, WORLD);
}

static void sumForRecorder(Residua* r, double* values, int count) {
    sumOverRanks(values, count);
}

const char* textOption(const char* name) {
    char option[64];
    const char* value = NULL;
    PetscBool isGiven = PETSC_FALSE;
    snprintf(option, sizeof option, "-residua_%s", name);
    PetscOptionsFindPair(NULL, NULL, option, &value, &isGiven);
    return isGiven ? value ? value : "" : NULL;
}

double numberOption(const char* name, double usual) {
    const char* text = textOption(name);
    return text ? atof(text) : usual;
}

/* The version, the bits of an index, and the packages that the suggested options use. */
static void describePetsc(void) {
    printf("%d.%d.%d %d", PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, PETSC_VERSION_SUBMINOR, 8 * (int)sizeof(PetscInt));
#ifdef PETSC_HAVE_HYPRE
    printf(" hypre");
#endif
#ifdef PETSC_HAVE_MUMPS
    printf(" mumps");
#endif
#ifdef PETSC_HAVE_SUITESPARSE
    printf(" suitesparse");
#endif
    printf("\n");
}

/* Another MPI's launcher starts each process as a world of its own. */
static void checkLauncher(int rank, int ranks) {
    const int expected = (int)numberOption("ranks", 0);
    if (expected > 0 && expected != ranks)
        stop(ranks == 1 ? "launcher" : "input", "%d ranks were asked for, and PETSc sees %d", expected, ranks);
    FILE* claim = rank == 0 ? createOnce("begun") : NULL;
    if (rank == 0 && !claim && errno == EEXIST)
        stop("launcher", "several processes each take themselves for rank 0");
    if (claim)
        fclose(claim);
    MPI_Barrier(WORLD);
    if (access(folder, W_OK) != 0)
        stop("input", "rank %d cannot write to the recording's folder, which must be on a disk that all share", rank);
}

int main(int argc, char** argv) {
    if (argc == 1) {
        describePetsc();
        return 0;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* no rank outlives its launcher */
    if (PetscInitialize(&argc, &argv, NULL, NULL))
        return 1;
    PetscPushErrorHandler(stopAtError, NULL);
    Residua* r = residuaOpen(folder = textOption("recording"));
    if (!r)
        stop("input", "-residua_recording must name a folder");
    MPI_Comm_rank(WORLD, &r->rank);
    MPI_Comm_size(WORLD, &r->ranks);
    checkLauncher(r->rank, r->ranks);
    r->sum = sumForRecorder;
    r->budget = 1e18;
    r->readerHasMatrix = readerHasMatrix();

    System system = {0};
    makeSystem(&system);
    solve(r, &system);
    if (r->stopped)
        stop("input", "the results could not be written; the disk may be full");
    residuaClose(r);
    if (textOption("solution")) {
        PetscViewer viewer;
        PetscViewerCreate(WORLD, &viewer);
        PetscViewerSetType(viewer, PETSCVIEWERBINARY);
        PetscViewerBinarySetSkipInfo(viewer, PETSC_TRUE);
        PetscViewerFileSetMode(viewer, FILE_MODE_WRITE);
        PetscViewerFileSetName(viewer, textOption("solution"));
        VecView(system.x, viewer);
        PetscViewerDestroy(&viewer);
    }
    PetscOptionsSetValue(NULL, "-options_left", "0"); /* the recording has them */
    return PetscFinalize();
}
