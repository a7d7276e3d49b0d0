/* Finds the program's PETSc. */
#define _GNU_SOURCE
#include "engine/recorder/petsc/petsc.h"

#include <dlfcn.h>
#include <link.h>

size_t intBytes, scalarBytes;

typedef struct {
    int toSkip;
    const char* name;
} Search;

static int nameLibrary(struct dl_phdr_info* info, size_t size, void* data) {
    (void)size;
    Search* search = data;
    search->name = info->dlpi_name;
    return search->toSkip-- == 0;
}

/* Python loads PETSc with RTLD_LOCAL, where RTLD_NEXT does not see it, so each library is asked in turn. */
static void* findPetsc(void) {
    for (int index = 1;; ++index) {
        Search search = {index, NULL};
        if (!dl_iterate_phdr(nameLibrary, &search))
            return NULL;
        void* library = dlopen(search.name, RTLD_LAZY | RTLD_NOLOAD);
        if (library && dlsym(library, "PetscInitialize") && dlsym(library, "KSPSolve"))
            return library;
        if (library)
            dlclose(library);
    }
}

void* petscSymbol(const char* name) {
    static void* petsc;
    if (!petsc)
        petsc = findPetsc();
    return (petsc ? dlsym(petsc, name) : NULL) ?: dlsym(RTLD_NEXT, name);
}

static size_t sizeOf(const char* typeName) {
    Int type = 0, found = 0;
    size_t bytes = 0;
    if (CALL(PetscDataTypeFromString, typeName, &type, &found) == 0 && found)
        CALL(PetscDataTypeGetSize, type, &bytes);
    return bytes;
}

const char* examinePetsc(void) {
    Int major = 0, minor = 0;
    CALL(PetscGetVersionNumber, &major, &minor, NULL, NULL);
    if (major != 3 || minor < 18)
        return "its PETSc is not a version 3 from 3.18 on";
    intBytes = sizeOf("int");
    scalarBytes = sizeOf("scalar");
    if (sizeOf("real") != sizeof(double) || (intBytes != 4 && intBytes != 8))
        return "its PETSc does not compute in double precision";
    return NULL;
}
