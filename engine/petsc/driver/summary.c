/* What is told of vectors that no process holds whole. */
#include "engine/petsc/driver/driver.h"

#include <math.h>

enum { worstRows = 10 };

/* A cell of the picture stands for a box of the grid. It has their mean x, and their largest residual. */
static void thin(const System* system, const int64_t cells[3], const double* x, const double* r, double* largest,
                 double* sums, double* counts) {
    const int64_t* shape = system->shape;
    for (int64_t row = 0; row < system->rows;) { /* by stretches that lie in one cell */
        const int64_t at = system->first + row, i = at % shape[0], line = at / shape[0];
        const int64_t along = i * cells[0] / shape[0];
        const int64_t start =
            cells[0] * (line % shape[1] * cells[1] / shape[1] + cells[1] * (line / shape[1] * cells[2] / shape[2]));
        const int64_t lineEnd = PetscMin(system->rows, row + shape[0] - i), lineStart = row - i;
        for (int64_t cell = along; row < lineEnd; ++cell) {
            const int64_t end = PetscMin(lineEnd, lineStart + ((cell + 1) * shape[0] + cells[0] - 1) / cells[0]);
            double sum = 0, most = largest[start + cell];
            counts[start + cell] += (double)(end - row);
            for (; row < end; ++row) {
                sum += x[row];
                most = fabs(r[row]) > most ? fabs(r[row]) : most;
            }
            sums[start + cell] += sum;
            largest[start + cell] = most;
        }
    }
}

void notePicture(Residua* r, const System* system, int64_t iteration, Vec x, Vec residual) {
    const double *values, *residuals, load = system->load > 0 ? system->load : 1;
    double check[2 + residuaMostFields] = {0}, norm;
    int64_t cells[3];
    for (int axis = 0; axis < 3; ++axis)
        cells[axis] = PetscMin(system->shape[axis], (int64_t)numberOption("picture", 1));
    const int count = (int)(cells[0] * cells[1] * cells[2]);
    double *own = allocate(3 * (size_t)count, sizeof(double)), *all = allocate(3 * (size_t)count, sizeof(double));
    VecNorm(residual, NORM_2, &norm);
    VecGetArrayRead(x, &values);
    VecGetArrayRead(residual, &residuals);
    thin(system, cells, values, residuals, own, own + count, own + 2 * count);
    for (PetscInt row = 0; system->fieldOf && row < system->rows; ++row)
        check[2 + system->fieldOf[row]] += PetscSqr(residuals[row] / load);
    VecRestoreArrayRead(x, &values);
    VecRestoreArrayRead(residual, &residuals);
    sumOverRanks(check, 2 + residuaMostFields);
    MPI_Reduce(own, all, count, MPI_DOUBLE, MPI_MAX, 0, WORLD);
    MPI_Reduce(own + count, all + count, 2 * count, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    if (r->rank == 0) {
        for (int cell = 0; cell < count; ++cell) {
            all[cell] /= load;
            all[count + cell] /= all[2 * count + cell];
        }
        check[0] = (double)iteration;
        check[1] = norm / load;
        residuaPut(&r->notes, "check", residuaDouble, check, system->fieldOf ? 2 + (size_t)system->fields : 2);
        residuaPut(&r->notes, "picture", residuaDouble, all, 2 * (size_t)count);
        residuaLog(r);
    }
    free(own);
    free(all);
}

/* getrusage() would count the memory of the process that started this one. */
static double peakBytes(void) {
    char line[256];
    double kibibytes = 0;
    FILE* status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %lf", &kibibytes);
    if (status)
        fclose(status);
    return 1024 * kibibytes;
}

void noteRanks(Residua* r, const System* system, Vec residual) {
    enum { each = 2 + 2 * worstRows };
    double own[each] = {0}, *worst = own + 2, size[3]; /* the worst are pairs of a row, from 1, and its residual */
    const double *residuals, load = system->load > 0 ? system->load : 1;
    double square = 0, least = 0;
    VecGetArrayRead(residual, &residuals);
    for (PetscInt row = 0; row < system->rows; ++row) {
        square += PetscSqr(residuals[row]);
        if (!(fabs(residuals[row]) > least))
            continue;
        int place = worstRows - 1;
        for (; place > 0 && fabs(residuals[row]) / load > worst[2 * place - 1]; --place)
            memcpy(worst + 2 * place, worst + 2 * place - 2, 2 * sizeof(double));
        worst[2 * place] = (double)(system->first + row + 1);
        worst[2 * place + 1] = fabs(residuals[row]) / load;
        least = worst[2 * worstRows - 1] * load;
    }
    VecRestoreArrayRead(residual, &residuals);
    own[0] = sqrt(square) / load;
    own[1] = peakBytes();
    double* all = allocate(r->rank == 0 ? (size_t)each * (size_t)r->ranks : 0, sizeof(double));
    MPI_Gather(own, each, MPI_DOUBLE, all, each, MPI_DOUBLE, 0, WORLD);
    VecNorm(system->x, NORM_2, &size[0]);
    VecMax(system->x, NULL, &size[1]);
    VecNorm(system->x, NORM_INFINITY, &size[2]);
    for (int rank = 0; r->rank == 0 && rank < r->ranks; ++rank)
        residuaPut(&r->notes, "rank", residuaDouble, all + each * rank, each);
    residuaPut(&r->notes, "solution", residuaDouble, size, 3);
    residuaLog(r);
    free(all);
}
