# Precompiled headers and unity batches. Most of a file's compile time goes into the libraries' headers: the first
# saves parsing them, and the second saves instantiating their templates again for each file.

# GCC collects its garbage from 128 MB on, which takes a tenth of a batch's time.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=--param=ggc-min-heapsize=524288>")

# Precompiles the common standard headers and those named. Name only libraries' headers that most of the target's
# files include: each one costs every file some time, and a change to it rebuilds them all.
function(residua_precompile target)
  set(headers algorithm array cmath functional map memory numeric optional span string vector fmt/format.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  # GCC 14 forgets a precompiled header's diagnostic pragmas, with which <ranges> silences this warning.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endfunction()

# Compiles the given sources of a target SIZE at a time. A batch never spans folders, so a name in an unnamed namespace
# must be unique only within its folder.
function(residua_batch target size)
  set(sources ${ARGN})
  list(FILTER sources INCLUDE REGEX "\\.(cpp|cu)$")
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE folder)
    cmake_path(GET folder PARENT_PATH folder)
    cmake_path(GET source EXTENSION kind)
    string(MAKE_C_IDENTIFIER ${folder}${kind} folder)
    list(LENGTH seen_in_${folder} place)
    list(APPEND seen_in_${folder} ${source})
    math(EXPR batch "${place} / ${size}")
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder}_${batch})
  endforeach()
  # Relative paths in the batches let ccache serve every checkout.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  # A name would shadow those of the batch's other files. clang-tidy, which reads each file alone, checks the rest.
  # GCC also takes a batch's files for headers, in which a class may not hold a type from an unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow -Wshadow=local -Wno-subobject-linkage>
                                           $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-subobject-linkage>)
endfunction()
