find_package(CHOLMOD REQUIRED)
find_package(UMFPACK REQUIRED)

residua_sources(sources .)
add_library(residua_kernels STATIC ${sources})
target_include_directories(residua_kernels PUBLIC ${PROJECT_SOURCE_DIR})
residua_precompile(residua_kernels)
residua_batch(residua_kernels 12 ${sources})
target_compile_definitions(residua_kernels PRIVATE RESIDUA_CUDA=$<BOOL:${RESIDUA_CUDA}>)
# Nothing traps on floating-point exceptions, and saying so lets loops with a condition be vectorised.
target_compile_options(residua_kernels PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-trapping-math>)
target_link_libraries(residua_kernels PUBLIC fmt::fmt OpenMP::OpenMP_CXX Threads::Threads 
  PRIVATE Eigen3::Eigen SuiteSparse::CHOLMOD SuiteSparse::SuiteSparseConfig SuiteSparse::UMFPACK ${CMAKE_DL_LIBS})
if(RESIDUA_CUDA)
  target_link_libraries(residua_kernels PRIVATE CUDA::cudart_static)
endif()
