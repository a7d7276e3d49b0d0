/* Each rank reads its own rows of a PETSc binary file, or makes those of a built-in problem. MatLoad() would pass all
 * through rank 0, and takes only files with its own width of index. */
#include "engine/petsc/driver/driver.h"

#include <endian.h>
#include <math.h>

enum { matrixTag = 1211216, vectorTag = 1211214 };

/* A place in a file of big-endian numbers. */
typedef struct {
    FILE* file;
    const char* path;
    int indexBytes;
    int64_t bytes;
} Stream;

struct Rows {
    int64_t size, first, count, next;
    /* A built-in problem's. */
    int64_t shape[3];
    int dim; /* 0 for the dense one */
    double peclet;
    /* A file's. */
    Stream columns, values;
    int64_t entries, entriesBefore;
    PetscInt* lengths;
    void* words; /* room for a row's columns as the file has them */
};

static void readBytes(Stream* in, void* into, size_t bytes) {
    if (fread_unlocked(into, 1, bytes, in->file) != bytes)
        stop("input", "%s ends too early", in->path);
}

static int64_t indexAt(const Stream* in, const void* words, int64_t k) {
    return in->indexBytes == 8 ? (int64_t)be64toh(((const uint64_t*)words)[k])
                               : (int32_t)be32toh(((const uint32_t*)words)[k]);
}

static int64_t readIndex(Stream* in) {
    union {
        uint32_t narrow;
        uint64_t wide;
    } word;
    readBytes(in, &word, (size_t)in->indexBytes);
    return indexAt(in, &word, 0);
}

static void readValues(Stream* in, double* values, int64_t count) {
    readBytes(in, values, 8 * (size_t)count);
    for (int64_t k = 0; k < count; ++k) {
        uint64_t word;
        memcpy(&word, &values[k], 8);
        word = be64toh(word);
        memcpy(&values[k], &word, 8);
        if (!isfinite(values[k]))
            stop("input", "%s holds NaN or infinity", in->path);
    }
}

static void seek(Stream* in, int64_t indices, int64_t values) {
    fseeko(in->file, indices * in->indexBytes + values * 8, SEEK_SET);
}

static Stream openStream(const char* path) {
    Stream in = {fopen(path, "rb"), path, 4, 0};
    struct stat status;
    if (!in.file || fstat(fileno(in.file), &status) != 0)
        stop("input", "a rank cannot read %s, which must be on a disk that all share", path);
    in.bytes = status.st_size;
    in.indexBytes = readIndex(&in) == 0 ? 8 : 4; /* the tag is as wide as an index */
    rewind(in.file);
    return in;
}

/* Whether the file ends after so much, or another of PETSc's objects begins there. */
static int endsObject(Stream* in, int64_t indices, int64_t values) {
    const double end = (double)indices * in->indexBytes + 8.0 * (double)values;
    if (end >= (double)in->bytes)
        return end == (double)in->bytes;
    seek(in, indices, values);
    return llabs(readIndex(in) - matrixTag) < 100;
}

/* Reads some rows of the vector that follows so many indices and values. Returns 0 if there is none. */
static int readVectorAt(Stream* in, int64_t indices, int64_t values, const int64_t range[3], double* into) {
    const int64_t first = range[0], count = range[1], size = range[2];
    seek(in, indices, values);
    if (ftello(in->file) >= in->bytes || readIndex(in) != vectorTag)
        return 0;
    if (readIndex(in) != size || !endsObject(in, indices + 2, values + size))
        stop("input", "a vector in %s does not hold %lld real values in double precision", in->path, (long long)size);
    seek(in, indices + 2, values + first);
    readValues(in, into, count);
    return 1;
}

int readVector(const char* path, int which, const System* system, double* values) {
    Stream in = openStream(path);
    const int64_t range[] = {system->first, system->rows, system->size};
    const int isThere = readVectorAt(&in, 2 * which, (int64_t)which * system->size, range, values);
    if (!isThere && which == 0)
        stop("input", "%s is not a PETSc binary vector, which the ranks need for a system that only they hold", path);
    fclose(in.file);
    return isThere;
}

static void openFile(Rows* rows, const char* path) {
    Stream* in = &rows->columns;
    *in = openStream(path);
    rows->values = openStream(path);
    const int64_t tag = readIndex(in), size = readIndex(in), columns = readIndex(in), entries = readIndex(in);
    if (tag != matrixTag || size != columns || size < 1 || entries < 0)
        stop("input", "%s does not begin with a square, sparse matrix", path);
    if (size > in->bytes || entries > in->bytes || !endsObject(in, 4 + size + entries, entries))
        stop("input", "%s is cut short, or its values are not real and in double precision", path);
    rows->shape[0] = size;
    rows->entries = entries;
}

Rows* openRows(int64_t shape[3]) {
    Rows* rows = allocate(1, sizeof *rows);
    rows->dim = (int)numberOption("dim", 0);
    rows->peclet = numberOption("peclet", 0);
    for (int axis = 0; axis < 3; ++axis)
        rows->shape[axis] = axis == 0 || axis < rows->dim ? (int64_t)numberOption("side", 1) : 1;
    if (textOption("matrix"))
        openFile(rows, textOption("matrix"));
    rows->size = rows->shape[0] * rows->shape[1] * rows->shape[2];
    memcpy(shape, rows->shape, sizeof rows->shape);
    return rows;
}

PetscInt chooseRows(Rows* rows, PetscInt first, PetscInt count, double* entries) {
    rows->first = first;
    rows->count = count;
    if (!rows->columns.file) {
        const PetscInt each = rows->dim > 0 ? 2 * rows->dim + 1 : (PetscInt)rows->size;
        *entries = (double)each * (double)count;
        return each;
    }
    int64_t own = 0, longest = 0, upToHere = 0, all = 0;
    rows->lengths = allocate((size_t)count, sizeof(PetscInt));
    seek(&rows->columns, 4 + first, 0);
    for (PetscInt row = 0; row < count; ++row) {
        const int64_t length = readIndex(&rows->columns);
        if (length < 0 || length > rows->size)
            stop("input", "row %lld of %s has an impossible length", (long long)first + row + 1, rows->columns.path);
        own += rows->lengths[row] = (PetscInt)length;
        longest = PetscMax(longest, length);
    }
    MPI_Scan(&own, &upToHere, 1, MPI_INT64_T, MPI_SUM, WORLD);
    MPI_Allreduce(&own, &all, 1, MPI_INT64_T, MPI_SUM, WORLD);
    if (all != rows->entries)
        stop("input", "the lengths of the rows of %s do not add up to its entries", rows->columns.path);
    rows->entriesBefore = upToHere - own;
    rows->words = allocate((size_t)longest, (size_t)rows->columns.indexBytes);
    *entries = (double)own;
    return (PetscInt)longest;
}

void rewindRows(Rows* rows) {
    rows->next = rows->first;
    if (!rows->columns.file)
        return;
    seek(&rows->columns, 4 + rows->size + rows->entriesBefore, 0);
    seek(&rows->values, 4 + rows->size + rows->entries, rows->entriesBefore);
}

static PetscInt fileRow(Rows* rows, int64_t row, PetscInt* columns, double* values) {
    const PetscInt length = rows->lengths[row - rows->first];
    readBytes(&rows->columns, rows->words, (size_t)length * (size_t)rows->columns.indexBytes);
    for (PetscInt k = 0; k < length; ++k) {
        const int64_t column = indexAt(&rows->columns, rows->words, k);
        if (column < 0 || column >= rows->size)
            stop("input", "row %lld of %s has a column outside the matrix", (long long)row + 1, rows->columns.path);
        columns[k] = (PetscInt)column;
    }
    if (values)
        readValues(&rows->values, values, length);
    return length;
}

/* As gridMatrix() makes it. */
static PetscInt gridRow(const Rows* rows, int64_t row, PetscInt* columns, double* values) {
    const int64_t side = rows->shape[0], stride[] = {1, side, side * side};
    const int64_t line = row / side, position[] = {row - line * side, line % side, line / side};
    PetscInt count = 0;
    for (int axis = rows->dim - 1; axis >= 0; --axis)
        if (position[axis] > 0)
            columns[count++] = (PetscInt)(row - stride[axis]);
    const PetscInt diagonal = count;
    columns[count++] = (PetscInt)row;
    for (int axis = 0; axis < rows->dim; ++axis)
        if (position[axis] + 1 < side)
            columns[count++] = (PetscInt)(row + stride[axis]);
    for (PetscInt k = 0; values && k < count; ++k)
        values[k] = k < diagonal ? -1 - rows->peclet : k > diagonal ? -1 : rows->dim * (2 + rows->peclet);
    return count;
}

/* As makeDense() makes it, from SplitMix64. */
static PetscInt denseRow(const Rows* rows, int64_t row, PetscInt* columns, double* values) {
    double sum = 0;
    for (int64_t column = 0; column < rows->size; ++column) {
        columns[column] = (PetscInt)column;
        uint64_t bits = (uint64_t)(row * rows->size + column) + 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        if (values)
            sum -= values[column] = (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53 - 1;
    }
    if (values)
        values[row] = rows->size > 1 ? (sum + values[row]) / 0.8 : 1;
    return (PetscInt)rows->size;
}

PetscInt nextRow(Rows* rows, PetscInt* columns, double* values) {
    const int64_t row = rows->next++;
    return rows->columns.file ? fileRow(rows, row, columns, values)
           : rows->dim > 0    ? gridRow(rows, row, columns, values)
                              : denseRow(rows, row, columns, values);
}

void closeRows(Rows* rows, double* b) {
    const int64_t firstLoaded = textOption("top") ? rows->size - rows->shape[0] : 0;
    for (int64_t k = 0; k < rows->count; ++k)
        b[k] = rows->first + k >= firstLoaded;
    if (rows->columns.file) {
        const int64_t range[] = {rows->first, rows->count, rows->size};
        if (!textOption("ones"))
            readVectorAt(&rows->values, 4 + rows->size + rows->entries, rows->entries, range, b);
        fclose(rows->columns.file);
        fclose(rows->values.file);
    }
    free(rows->lengths);
    free(rows->words);
    free(rows);
}
