/* The program that `residua solve --backend petsc` runs on each rank. It is built against the user's PETSc, from 3.18
 * on, and tells of its solve in a recording. Its own options begin with -residua_, and engine/petsc/job.cpp gives them.
 *
 * No call's error code is checked, since the first error ends the program in stop(). */
#pragma once

#include <petscksp.h>

#include "engine/recorder/residua.h"

#if defined(PETSC_USE_COMPLEX) || !defined(PETSC_USE_REAL_DOUBLE)
#error "Residua needs a PETSc with real numbers in double precision"
#endif

#define WORLD PETSC_COMM_WORLD

/* This rank's share of A x = b. */
typedef struct {
    Mat a;
    Vec b, x;
    PetscInt first, rows, size;
    double load;      /* |b| */
    double* rowSizes; /* the sum of each row's magnitudes */
    int32_t* fieldOf; /* null if there is one field */
    int fields;
    MatNullSpace null; /* may be null */
    int64_t shape[3];  /* of its grid, or else its size and two ones */
    int hasStart;
    /* Nothing can hide an error, as in an evenly scaled diffusion that is firmly held. */
    int isPlain;
    double condition; /* a guess, if it is plain */
    /* The least share that an entry has of its row. It is 1 if weak links cannot matter, and 0 if a gain may hide a
     * level as well as any link could. */
    double weakest;
} System;

/* Behind such a link, a whole part can lie at a wrong level and leave next to no residual. */
static inline int hasWeakLinks(const System* system) {
    return system->weakest < 1e-5;
}

/* main.c */
/* Ends all the ranks, and leaves the cause in the recording. `kind` is "input", "launcher", "memory", "room" or
 * "petsc". */
void stop(const char* kind, const char* format, ...) __attribute__((noreturn, format(printf, 2, 3)));
void* allocate(size_t count, size_t bytesEach);
void sumOverRanks(double* values, int count);
/* The driver's own options, without their -residua_. A text is null if it is not given. */
const char* textOption(const char* name);
double numberOption(const char* name, double usual);

/* Residua asks for thinned pictures only of a system that is too large for it to hold. */
static inline int readerHasMatrix(void) {
    return !textOption("picture");
}

/* rows.c */
/* A matrix's rows, one after another, from a PETSc binary file or from a built-in problem's formula. */
typedef struct Rows Rows;
Rows* openRows(int64_t shape[3]);
/* Collective. Returns the most entries in any of these rows, and sets about how many they have in all. */
PetscInt chooseRows(Rows* rows, PetscInt first, PetscInt count, double* entries);
void rewindRows(Rows* rows);
/* Returns the number of entries. Without `values` it reads only the columns. */
PetscInt nextRow(Rows* rows, PetscInt* columns, double* values);
/* Fills in the right-hand side that comes with them, and closes them. */
void closeRows(Rows* rows, double* b);
/* A rank's part of one of the vectors in a PETSc binary file. Returns 0 if there are not so many. */
int readVector(const char* path, int which, const System* system, double* values);

/* system.c */
void makeSystem(System* system);

/* survey.c */
/* What the rows tell of the matrix, as they pass. */
typedef struct {
    struct {
        /* Rows with couplings of both signs; with couplings that far outweigh the diagonal; with a sum against the
         * diagonal's sign; and with any sum but zero. */
        double mixed, foreign, gaining, unbalanced;
        double below, above; /* entries */
        double hold, gross;  /* |A 1| and |A| 1 */
    } sums;
    struct {
        double diagonal, negatedDiagonal; /* magnitudes; the second gives the largest */
        double surplus, link;             /* a row's sum and an entry, as shares of their row */
    } least;
} Survey;
Survey beginSurvey(void);
/* Returns the sum of the row's magnitudes. */
double surveyRow(Survey* survey, PetscInt row, PetscInt count, const PetscInt* columns, const double* values);
/* Collective, as is the next. */
void endSurvey(Survey* survey);
/* Sets `isPlain`, `condition` and `weakest`. */
void judgeMatrix(System* system, const Survey* survey);

/* anchors.c */
/* Collective. Whether firm links lead from every row to one that holds a level. */
int isAllAnchored(const System* system);

/* accuracy.c */
typedef struct {
    double residual, magnitude;        /* |b - Ax| and | |A||x| + |b| |, over |b| */
    double scaled, scaledNoise;        /* the residual and its rounding, with all rows scaled alike */
    double effects[residuaMostFields]; /* how much each field adds to the equations */
} Accuracy;

/* Sets r to b - Ax. */
void findResidual(const System* system, Vec x, Vec r);
Accuracy measure(const System* system, Vec x, Vec r);
/* Clears the rows of the residual r that are only rounding, so that heavy ones do not hide the rest. */
void clearRounding(const System* system, Vec r);
/* A relative error, in the worst field. */
typedef struct {
    /* Of the fields that count in the equations. The verdict rests on it. */
    double firm;
    /* Also of those that hardly do, and of small values that are so many as to be a field. It may be noise. */
    double fine;
} Error;
/* The size of a change to x, relative to x. */
Error relativeSize(const System* system, Vec change, const Accuracy* accuracy);

/* summary.c */
/* Notes an iterate of a system that is too large to be gathered: each field's residual, and a thinned picture. */
void notePicture(Residua* r, const System* system, int64_t iteration, Vec x, Vec residual);
/* Notes each rank's rows, residual, worst rows and memory, and the size of x. */
void noteRanks(Residua* r, const System* system, Vec residual);

/* solve.c */
void solve(Residua* r, System* system);
