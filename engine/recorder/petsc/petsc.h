/* Calls into whichever PETSc the program has loaded, with none of its headers. On x86-64 every PetscInt, enumeration
 * and PetscBool travels in a 64-bit register, and is received into a zeroed 64-bit slot. */
#pragma once

#include "engine/recorder/residua.h"

typedef void* Object;
typedef int64_t Int;
typedef int (*Function)();

/* The sizes in bytes of a PetscInt and a PetscScalar. */
extern size_t intBytes, scalarBytes;

/* PETSc's own function or variable of that name, or null. */
void* petscSymbol(const char* name);
/* Learns the sizes. Returns why this PETSc cannot be recorded, or null. */
const char* examinePetsc(void);

/* Gives PETSc's error code, or -1 if it lacks the function. */
#define CALL(name, ...)                                                                                                \
    ({                                                                                                                 \
        static Function function_;                                                                                     \
        if (!function_)                                                                                                \
            function_ = (Function)petscSymbol(#name);                                                                  \
        function_ ? function_(__VA_ARGS__) : -1;                                                                       \
    })
/* What a function gives in its last argument; zero if it fails, or if its first is null. */
#define GET(Type, name, object, ...)                                                                                   \
    ({                                                                                                                 \
        Type value_ = 0;                                                                                               \
        Object object_ = (object);                                                                                     \
        if (object_)                                                                                                   \
            CALL(name, object_, ##__VA_ARGS__, &value_);                                                               \
        value_;                                                                                                        \
    })
#define OBJECT(...) GET(Object, __VA_ARGS__)
#define INT(...) narrowed(GET(Int, __VA_ARGS__))
#define ENUM(...) ((int)GET(Int, __VA_ARGS__))
#define TEXT(...) (GET(const char*, __VA_ARGS__) ?: "")

/* The PetscInt in a slot or a register. */
static inline Int narrowed(Int slot) {
    return intBytes == 8 ? slot : (int32_t)slot;
}
static inline Int intAt(const void* array, Int k) {
    return intBytes == 8 ? ((const int64_t*)array)[k] : ((const int32_t*)array)[k];
}
static inline int isType(Object object, const char* type) {
    return strcmp(TEXT(PetscObjectGetType, object), type) == 0;
}

/* matrix.c */
/* Whether its entries can be read, so that a product runs none of the program's code. */
int hasEntries(Object matrix);
/* Gives the recorder a matrix, which may be null, and the null spaces of A and P, unless it has them. Collective. */
void takeMatrix(Residua* r, Object matrix, Object a, Object p);

/* layout.c */
/* Gives the recorder the fields, the places and the mesh, as far as PETSc knows them. Collective. */
void takeLayout(Residua* r, Object pc, Object matrix);

/* meshes.c */
/* A solve's rows as they are being described. */
typedef struct {
    Int first, count;
    int32_t* fields;
    char names[1024]; /* a line for each field */
    int fieldCount;
} Rows;
void addField(Rows* rows, const char* name);
/* These add the places and the cells of a DM, and its fields if `rows` has none. */
void describeLattice(ResiduaBuffer* to, Object dm, Rows* rows);
void describePlex(ResiduaBuffer* to, Object dm, Rows* rows);
