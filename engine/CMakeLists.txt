find_package(FastFloat REQUIRED)
find_package(muparser REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h REQUIRED)

residua_sources(sources model builtin io fem components analysis run)
add_library(residua_engine STATIC ${sources})
target_link_libraries(residua_engine
  PUBLIC residua_kernels
  PRIVATE Eigen3::Eigen FastFloat::fast_float muparser::muparser)
target_include_directories(residua_engine SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
