/* Records a program's linear solves for Residua. C99 or C++, on POSIX, with nothing to link.
 *
 *     Residua* r = residuaOpen("flow.recording");            `residua flow.recording` opens it
 *     residuaBegin(r, 0, 0);
 *     residuaSolver(r, "my code", "cg", "", "", 1e-8, 0);
 *     residuaLoad(r, b, 0, n);
 *     residuaMatrix(r, n, sizeof(int), rowStart, columns, values, NULL, 0);
 *     for (k = 0; ...; ++k)
 *         residuaIteration(r, k, norm, x, NULL);
 *     residuaEnd(r, k, residuaConverged, "reached the tolerance", x, Ax);
 *     residuaClose(r);
 *
 * Every function but residuaOpen() does nothing with a null recorder. docs/recording.md describes the files.
 * NOLINTBEGIN: this is C. */
#ifndef RESIDUA_H
#define RESIDUA_H

#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/types.h>
#include <unistd.h>

#ifndef RESIDUA_API
#define RESIDUA_API static inline
#endif

/* ---- Records: a file is a series of named arrays. ---- */

enum { residuaVersion = 1, residuaMostFields = 16, residuaMostFailures = 256 };
typedef enum { residuaText = 1, residuaInt32 = 4, residuaInt64 = 8, residuaDouble = 9 } ResiduaType;

/* The data follow it, filled up with zeros to a multiple of 8 bytes. */
typedef struct {
    char name[16];
    uint64_t type, count, dataCheck, headCheck;
} ResiduaRecord;

typedef struct {
    char* bytes;
    size_t size, capacity;
    int lacksMemory;
} ResiduaBuffer;

static inline size_t residuaPadded(uint64_t type, uint64_t count) {
    return (size_t)(count * (type == residuaDouble ? 8 : type) + 7) / 8 * 8;
}

/* Fletcher's checksum, of 64-bit words. */
static inline uint64_t residuaChecksum(const void* data, size_t bytes) {
    uint64_t sum = 1, sumOfSums = 0, word;
    for (size_t k = 0; k < bytes; k += 8) {
        memcpy(&word, (const char*)data + k, 8);
        sumOfSums += sum += word;
    }
    return sum ^ (sumOfSums << 31 | sumOfSums >> 33);
}

/* Adds a record, and returns its data: a copy of `data`, or room to fill if that is null. They move with the next
 * record. Returns null if memory is short. */
static inline void* residuaPut(ResiduaBuffer* to, const char* name, ResiduaType type, const void* data, size_t count) {
    const size_t padded = residuaPadded(type, count), end = to->size + sizeof(ResiduaRecord) + padded;
    if (end > to->capacity && !to->lacksMemory) {
        char* larger = (char*)realloc(to->bytes, end + end / 2);
        to->lacksMemory = larger == NULL;
        to->bytes = larger ? larger : to->bytes;
        to->capacity = larger ? end + end / 2 : to->capacity;
    }
    if (to->lacksMemory)
        return NULL;
    ResiduaRecord* record = (ResiduaRecord*)(to->bytes + to->size);
    memset(to->bytes + end - 8, 0, 8);
    memset(record, 0, sizeof *record);
    memcpy(record->name, name, strlen(name));
    record->type = type;
    record->count = count;
    to->size = end;
    return data ? memcpy(record + 1, data, count * (type == residuaDouble ? 8 : type)) : record + 1;
}

static inline void residuaPutText(ResiduaBuffer* to, const char* name, const char* text) {
    residuaPut(to, name, residuaText, text, text ? strlen(text) : 0);
}

/* The data of the first record of that name, or null. */
static inline void* residuaFind(const ResiduaBuffer* in, const char* name, size_t* count) {
    for (size_t at = 0; at < in->size;) {
        ResiduaRecord* record = (ResiduaRecord*)(in->bytes + at);
        *count = record->count;
        if (strcmp(record->name, name) == 0)
            return record + 1;
        at += sizeof *record + residuaPadded(record->type, record->count);
    }
    return NULL;
}

/* ---- The recorder ---- */

/* What the solver says of a solve. */
typedef enum {
    residuaConverged,
    residuaAtLimit,
    residuaDiverged,
    residuaBrokeDown,
    residuaFailed, /* with an error that is not the method's */
    residuaUnsaid
} ResiduaEnding;

/* The files of a kept solve. */
typedef struct {
    double token, serial;
    int ranks;
} ResiduaKept;

typedef struct Residua {
    /* For a complex or a parallel solve, set these before residuaBegin(). */
    int parts; /* 2 if each value is a real and an imaginary part */
    int rank, ranks;
    void (*sum)(struct Residua*, double* values, int count); /* over the ranks, in place; no value is negative */
    int readerHasMatrix;                                     /* so frames are kept without one */

    char folder[4000];
    double token, budget, every;
    pid_t process;
    FILE *log, *part;
    int stopped;
    /* The latest solve is held in memory until it proves worth keeping. */
    ResiduaBuffer notes, matrix, layout, vectors, rowSizes;
    size_t vectorsWritten;
    int64_t firstRow, rows, lastIteration;
    double begun, unknowns, loadSquare, bytes, rtol, atol;
    int hasAgreed, isKept, isHeld, onlyPreconditioner;
    ResiduaKept current, first, slowest;
    double solves, mostIterations, failures, used; /* rank 0's count for all */
} Residua;

static inline double residuaNow(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

/* Records no more. Of all the processes, the one that takes the file "whole" away says why. */
RESIDUA_API void residuaStop(Residua* r, const char* why) {
    char path[4096];
    if (!r || r->stopped)
        return;
    r->stopped = 1;
    snprintf(path, sizeof path, "%s/whole", r->folder);
    if (unlink(path) == 0)
        fprintf(stderr, "residua: Recording has stopped, and the program goes on: %s.\n", why);
}

static inline void residuaWrite(Residua* r, FILE* file, ResiduaBuffer* buffer, size_t from) {
    struct rlimit limit;
    if (buffer->lacksMemory)
        residuaStop(r, "memory is short");
    if (r->stopped || from == buffer->size)
        return;
    for (size_t at = from; at < buffer->size;) {
        ResiduaRecord* record = (ResiduaRecord*)(buffer->bytes + at);
        const size_t padded = residuaPadded(record->type, record->count);
        record->dataCheck = residuaChecksum(record + 1, padded);
        record->headCheck = residuaChecksum(record, sizeof *record - 8);
        at += sizeof *record + padded;
    }
    const size_t bytes = buffer->size - from;
    if (!file)
        residuaStop(r, "its folder cannot be written");
    else if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
             (rlim_t)ftell(file) + bytes > limit.rlim_cur) /* which would kill the program */
        residuaStop(r, "a file would pass the limit on its size");
    else if (fwrite(buffer->bytes + from, 1, bytes, file) != bytes)
        residuaStop(r, "the disk is full");
}

static inline FILE* residuaCreate(Residua* r, const char* path) {
    const int64_t version = residuaVersion;
    ResiduaBuffer start = {NULL, 0, 0, 0};
    FILE* file = fopen(path, "wbe");
    if (file)
        setvbuf(file, NULL, _IONBF, 0);
    residuaPut(&start, "recording", residuaInt64, &version, 1);
    residuaWrite(r, file, &start, 0);
    free(start.bytes);
    return file;
}

/* Writes the notes to the log, which rank 0 keeps. */
static inline void residuaLog(Residua* r) {
    char path[4096];
    if (r->rank == 0 && !r->log && !r->stopped) {
        snprintf(path, sizeof path, "%s/%.0f.log", r->folder, r->token);
        r->log = residuaCreate(r, path);
    }
    if (r->rank == 0)
        residuaWrite(r, r->log, &r->notes, 0);
    r->notes.size = 0;
}

/* Gives every rank the sums. The first value is theirs to tell whether any has stopped. */
static inline void residuaShare(Residua* r, double* values, int count) {
    values[0] = r->stopped;
    if (r->ranks > 1)
        r->sum(r, values, count);
    r->stopped = values[0] > 0;
}

static inline void residuaPartPath(const Residua* r, ResiduaKept kept, int rank, char* path) {
    snprintf(path, 4096, "%s/%.0f-%.0f.%d.part", r->folder, kept.token, kept.serial, rank);
}

/* What all the folder's files will take in a study, where each frame has its residual too. */
static inline double residuaUsed(const Residua* r) {
    char path[4400];
    struct stat status;
    double bytes = 0;
    DIR* folder = opendir(r->folder);
    for (struct dirent* entry; folder && (entry = readdir(folder));) {
        snprintf(path, sizeof path, "%s/%s", r->folder, entry->d_name);
        bytes += stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (double)status.st_size : 0;
    }
    if (folder)
        closedir(folder);
    return 2 * bytes;
}

static inline void residuaDrop(Residua* r, ResiduaKept* kept) {
    char path[4096];
    for (int rank = 0; rank < kept->ranks; ++rank) {
        residuaPartPath(r, *kept, rank, path);
        unlink(path);
    }
    kept->ranks = 0;
}

/* Writes this rank's part of the solve, as far as it has come. */
static inline void residuaWritePart(Residua* r) {
    const double part[] = {(double)r->rank, (double)r->ranks, (double)r->firstRow,          (double)r->rows,
                           r->unknowns,     (double)r->parts, (double)r->onlyPreconditioner};
    char path[4096];
    struct statvfs disk;
    if (statvfs(r->folder, &disk) == 0 && (double)disk.f_bavail * (double)disk.f_frsize < 4 * r->bytes)
        residuaStop(r, "the disk is nearly full"); /* the program may need the rest */
    if (r->stopped)
        return;
    residuaPartPath(r, r->current, r->rank, path);
    r->part = residuaCreate(r, path);
    residuaPut(&r->notes, "part", residuaDouble, part, 7);
    residuaWrite(r, r->part, &r->notes, 0);
    r->notes.size = 0;
    residuaWrite(r, r->part, &r->matrix, 0);
    residuaWrite(r, r->part, &r->layout, 0);
    residuaWrite(r, r->part, &r->vectors, 0);
    r->vectorsWritten = r->vectors.size;
    if (r->stopped)
        unlink(path);
}

/* Keeps the solve if the budget has room for so many of its size. All the ranks call it. */
static inline void residuaKeep(Residua* r, double copies) {
    if (r->isKept || !r->isHeld)
        return;
    double shared[] = {0, r->rank == 0 ? residuaUsed(r) : 0};
    residuaShare(r, shared, 2);
    r->isKept = shared[1] + copies * 2 * r->bytes <= r->budget;
    r->used = shared[1] + (r->isKept ? 2 * r->bytes : 0);
    if (r->isKept)
        residuaWritePart(r);
}

/* At a solve's first iteration, the ranks learn its name and its size. */
static inline void residuaAgree(Residua* r) {
    size_t count = 0;
    const double* b = (const double*)residuaFind(&r->vectors, "b", &count);
    const double leads = r->rank == 0;
    double square = 0;
    for (size_t k = 0; b && k < count; ++k)
        square += b[k] * b[k];
    double shared[] = {0,
                       leads * r->token,
                       leads * r->solves,
                       leads * r->mostIterations,
                       leads * r->failures,
                       (double)r->rows,
                       square,
                       (double)(r->matrix.size + r->layout.size + r->vectors.size + 8 * count),
                       (double)(!b || (r->matrix.size == 0 && !r->readerHasMatrix))};
    residuaShare(r, shared, 9);
    r->hasAgreed = 1;
    r->current.token = shared[1];
    r->current.serial = r->solves = shared[2];
    r->current.ranks = r->ranks;
    r->mostIterations = shared[3];
    r->failures = shared[4];
    r->unknowns = shared[5];
    r->loadSquare = shared[6];
    r->bytes = shared[7];
    r->isHeld = shared[8] == 0 && 2 * r->bytes <= r->budget;
    const double size[] = {r->unknowns, (double)r->ranks, r->loadSquare};
    residuaPut(&r->notes, "size", residuaDouble, size, 3);
    residuaLog(r);
    if (r->solves == 1) {
        residuaKeep(r, 1);
        r->first = r->current;
    }
}

/* Records into `folder`, which it makes. Under `residua watch`, a null folder is that command's; otherwise it gives a
 * null recorder. */
RESIDUA_API Residua* residuaOpen(const char* folder) {
    const char *budget = getenv("RESIDUA_BUDGET"), *every = getenv("RESIDUA_FRAMES");
    char path[4096];
    folder = folder ? folder : getenv("RESIDUA_RECORDING");
    Residua* r = folder && strlen(folder) < sizeof r->folder ? (Residua*)calloc(1, sizeof *r) : NULL;
    if (!r)
        return NULL;
    strcpy(r->folder, folder);
    snprintf(path, sizeof path, "%s/whole", folder);
    FILE* whole = mkdir(folder, 0777) == 0 ? fopen(path, "w") : NULL;
    if (whole)
        fclose(whole);
    r->process = getpid();
    r->token = (double)(((uint64_t)(1e6 * residuaNow()) ^ (uint64_t)r->process << 28) % (1ULL << 50));
    r->budget = budget ? (double)atoll(budget) : 2e9;
    r->every = every ? (double)atoll(every) : 0;
    r->parts = r->ranks = 1;
    return r;
}

/* Begins a solve. Its time step and its Newton step count from 1, and are 0 if it has none. */
RESIDUA_API void residuaBegin(Residua* r, int64_t step, int64_t newton) {
    if (!r)
        return;
    if (r->part)
        fclose(r->part);
    r->part = NULL;
    r->vectors.size = 0;
    r->hasAgreed = r->isKept = r->isHeld = 0;
    r->lastIteration = -1;
    r->begun = residuaNow();
    const double solve[] = {++r->solves, r->begun, (double)step, (double)newton};
    residuaPut(&r->notes, "solve", residuaDouble, solve, 4);
    residuaLog(r);
}

/* Says who solves, and how. `prefix` tells a program's solvers apart. `norm` names what residuaIteration() gets, and
 * is empty for |b - Ax|. The solve aims at rtol |b| or at atol, whichever is larger. */
RESIDUA_API void residuaSolver(Residua* r, const char* producer, const char* method, const char* prefix,
                               const char* norm, double rtol, double atol) {
    if (!r)
        return;
    const double tolerances[] = {r->rtol = rtol, r->atol = atol};
    residuaPutText(&r->notes, "producer", producer);
    residuaPutText(&r->notes, "method", method);
    residuaPutText(&r->notes, "prefix", prefix);
    residuaPutText(&r->notes, "norm", norm);
    residuaPut(&r->notes, "tolerances", residuaDouble, tolerances, 2);
    residuaLog(r);
}

/* The right-hand side, in this rank's rows. */
RESIDUA_API void residuaLoad(Residua* r, const double* b, int64_t firstRow, int64_t rows) {
    if (!r)
        return;
    r->firstRow = firstRow;
    r->rows = rows;
    r->vectors.size = 0;
    residuaPut(&r->vectors, "b", residuaDouble, b, (size_t)(rows * r->parts));
}

/* This rank's rows of the matrix, compressed, with indices from 0 of 4 or 8 bytes. It holds for later solves too.
 * Columns count from the rank's first row, or else index `columnMap`. With `adds`, it is added to the last call's. */
RESIDUA_API void residuaMatrix(Residua* r, int64_t rows, int indexBytes, const void* rowStart, const void* columns,
                               const double* values, const void* columnMap, int adds) {
#define RESIDUA_AT(array, k) (indexBytes == 8 ? ((const int64_t*)(array))[k] : ((const int32_t*)(array))[k])
    if (!r)
        return;
    const ResiduaType type = (ResiduaType)indexBytes;
    const int64_t entries = RESIDUA_AT(rowStart, rows);
    size_t count = 0;
    if (!adds) {
        r->matrix.size = r->rowSizes.size = 0;
        residuaPut(&r->rowSizes, "sizes", residuaDouble, NULL, (size_t)rows);
    }
    double* sizes = (double*)residuaFind(&r->rowSizes, "sizes", &count);
    for (int64_t row = 0; sizes && row < rows; ++row) {
        double size = adds ? sizes[row] : 0;
        for (int64_t k = r->parts * RESIDUA_AT(rowStart, row), end = r->parts * RESIDUA_AT(rowStart, row + 1); k < end;
             ++k)
            size += values[k] * values[k];
        sizes[row] = size;
    }
    if (2.0 * r->ranks * ((double)r->matrix.size + (double)entries * (8 * r->parts + indexBytes)) > r->budget ||
        (adds && r->matrix.size == 0)) {
        r->matrix.size = 0; /* it could never be kept, so it takes no memory */
        return;
    }
    for (int64_t k = 0; columnMap && k < entries; ++k)
        count = k == 0 || (size_t)RESIDUA_AT(columns, k) >= count ? (size_t)RESIDUA_AT(columns, k) + 1 : count;
    if (columnMap && entries > 0)
        residuaPut(&r->matrix, "column_map", type, columnMap, count);
    residuaPut(&r->matrix, "row_starts", type, rowStart, (size_t)rows + 1);
    residuaPut(&r->matrix, "columns", type, columns, (size_t)entries);
    residuaPut(&r->matrix, "values", residuaDouble, values, (size_t)(entries * r->parts));
#undef RESIDUA_AT
}

/* Says more of the unknowns, for this solve and later ones, by a record such as "fields" or "places". A null name
 * forgets all that was said. */
RESIDUA_API void residuaDescribe(Residua* r, const char* name, ResiduaType type, const void* data, int64_t count) {
    if (r && name && strlen(name) < 16)
        residuaPut(&r->layout, name, type, data, (size_t)count);
    else if (r && !name)
        r->layout.size = 0;
}

/* Whether residuaIteration() would store x. It is the same on all ranks, which must all ask. */
RESIDUA_API int residuaWantsFrame(Residua* r, int64_t iteration) {
    if (r && !r->hasAgreed)
        residuaAgree(r);
    if (!r || !r->isHeld || iteration <= r->lastIteration)
        return 0;
    const int isDue = r->every > 0 ? iteration % (int64_t)r->every == 0 : (iteration & (iteration - 1)) == 0;
    return isDue && 4 * (r->bytes + 8 * r->parts * r->unknowns) <= r->budget;
}

static inline void residuaFrame(Residua* r, int64_t iteration, const double* x, const double* product) {
    const size_t count = (size_t)(r->rows * r->parts);
    residuaPut(&r->vectors, "frame", residuaInt64, &iteration, 1);
    if (product && r->onlyPreconditioner)
        residuaPut(&r->vectors, "product", residuaDouble, product, count);
    residuaPut(&r->vectors, "x", residuaDouble, x, count);
    if (r->isKept) {
        residuaWrite(r, r->part, &r->vectors, r->vectorsWritten);
        r->vectors.size = r->vectorsWritten;
    }
}

/* Notes the residual's norm at an iteration, from 0. `x` may be null. `product` is A x, and is read only if the matrix
 * that was given is not A. */
RESIDUA_API void residuaIteration(Residua* r, int64_t iteration, double norm, const double* x, const double* product) {
    const int wantsFrame = residuaWantsFrame(r, iteration);
    if (!r || iteration <= r->lastIteration)
        return;
    const double point[] = {(double)(r->lastIteration = iteration), norm};
    residuaPut(&r->notes, "iteration", residuaDouble, point, 2);
    residuaLog(r);
    if (wantsFrame) {
        r->bytes += 8 * r->parts * r->unknowns;
        if (x)
            residuaFrame(r, iteration, x, product);
    }
    if ((double)iteration == 2 * r->mostIterations + 1) /* it may never end */
        residuaKeep(r, 2);
}

/* Adds up the squares of b - Ax: all of them, each over its row's size, those of b likewise, and each field's. */
static inline void residuaMeasure(Residua* r, const double* product, double* sums) {
    size_t count = 0, sized = 0, numbered = 0;
    const double* b = (const double*)residuaFind(&r->vectors, "b", &count);
    const double* sizes = (const double*)residuaFind(&r->rowSizes, "sizes", &sized);
    const int32_t* fields = (const int32_t*)residuaFind(&r->layout, "fields", &numbered);
    double all = 0, weighted = 0, load = 0;
    sizes = sized == (size_t)r->rows ? sizes : NULL;
    fields = numbered == (size_t)r->rows ? fields : NULL;
    for (size_t k = 0; b && k < count; ++k) {
        const size_t row = k >> (r->parts - 1);
        const double square = (b[k] - product[k]) * (b[k] - product[k]);
        const double weight = !sizes ? 1 : sizes[row] > 0 ? 1 / sizes[row] : 0;
        all += square;
        weighted += weight * square;
        load += weight * b[k] * b[k];
        if (fields)
            sums[3 + (uint32_t)fields[row] % residuaMostFields] += square;
    }
    sums[0] = all;
    sums[1] = weighted;
    sums[2] = load;
}

/* Whether a residual is too large for a solve that is called converged. A preconditioned norm may rightly lie some
 * decades below it. */
static inline int residuaIsDoubtful(const Residua* r, const double* sums) {
    const double aim =
        r->atol * r->atol > r->rtol * r->rtol * r->loadSquare ? r->atol * r->atol / r->loadSquare : r->rtol * r->rtol;
    const double usual = 1e8 * aim < 1e-10 ? 1e-10 : 1e8 * aim > 1e-4 ? 1e-4 : 1e8 * aim;
    const double most = 1e4 * aim > usual ? 1e4 * aim : usual;
    return r->loadSquare != 0 && !(sums[0] <= most * r->loadSquare && sums[1] <= most * sums[2]);
}

/* Ends a solve, and keeps it if it failed or was the slowest. `x` and `product`, which is A x, may be null. */
RESIDUA_API void residuaEnd(Residua* r, int64_t iterations, ResiduaEnding ending, const char* reason, const double* x,
                            const double* product) {
    double shared[6 + residuaMostFields] = {0}, *sums = shared + 3;
    size_t count = 0;
    if (!r)
        return;
    if (!r->hasAgreed)
        residuaAgree(r);
    if (x && r->isHeld)
        residuaFrame(r, iterations, x, product);
    if (product)
        residuaMeasure(r, product, sums);
    shared[1] = !product;
    shared[2] = r->rank == 0 ? r->used : 0;
    residuaShare(r, shared, 6 + residuaMostFields);
    r->used = shared[2];
    const int isDoubtful = shared[1] == 0 && residuaIsDoubtful(r, sums);
    const int hasFailed = isDoubtful || (ending != residuaConverged && ending != residuaUnsaid);
    const int isSlowest = (double)iterations > r->mostIterations;
    if (hasFailed && ++r->failures <= (double)residuaMostFailures) {
        residuaKeep(r, r->failures == 1 ? 1 : 3);
        if (!r->isKept && r->isHeld && r->failures == 1) { /* nothing is worth more than the first failure */
            residuaDrop(r, &r->slowest);
            residuaDrop(r, &r->first);
            residuaKeep(r, 1);
        }
    } else if (isSlowest && !hasFailed) {
        if (r->isHeld)
            residuaDrop(r, &r->slowest);
        residuaKeep(r, 2);
        if (r->isKept && r->solves > 1 && r->rank == 0)
            r->slowest = r->current;
    }
    r->mostIterations = isSlowest && !hasFailed ? (double)iterations : r->mostIterations;

    const char* names = (const char*)residuaFind(&r->layout, "names", &count);
    const double end[] = {(double)iterations, (double)ending, residuaNow() - r->begun, (double)isDoubtful};
    if (names)
        residuaPut(&r->notes, "names", residuaText, names, count);
    if (shared[1] == 0)
        residuaPut(&r->notes, "squares", residuaDouble, sums, 3 + residuaMostFields);
    residuaPutText(&r->notes, "reason", reason);
    residuaPut(&r->notes, "end", residuaDouble, end, 4);
    residuaLog(r);
}

/* Ends a solve after an error that the other ranks may not know of. */
RESIDUA_API void residuaAbandon(Residua* r, const char* reason) {
    if (!r)
        return;
    const double end[] = {r->lastIteration > 0 ? (double)r->lastIteration : 0, residuaFailed, residuaNow() - r->begun,
                          0};
    residuaPutText(&r->notes, "reason", reason);
    residuaPut(&r->notes, "end", residuaDouble, end, 4);
    residuaLog(r);
}

/* Keeps the last solve, and frees the recorder. It does not wait for other ranks. */
RESIDUA_API void residuaClose(Residua* r) {
    if (!r || r->process != getpid()) /* a forked child's copy is the parent's business */
        return;
    if (r->isHeld && !r->isKept && (r->ranks > 1 ? r->used : residuaUsed(r)) + 2 * r->bytes <= r->budget)
        residuaWritePart(r);
    if (r->part)
        fclose(r->part);
    if (r->log)
        fclose(r->log);
    free(r->notes.bytes);
    free(r->matrix.bytes);
    free(r->layout.bytes);
    free(r->vectors.bytes);
    free(r->rowSizes.bytes);
    free(r);
}

#endif
/* NOLINTEND */
