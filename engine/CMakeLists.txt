residua_sources(sources model builtin io fem analysis run)
add_library(residua_engine STATIC ${sources})
target_link_libraries(residua_engine PUBLIC residua_kernels PRIVATE Eigen3::Eigen)
