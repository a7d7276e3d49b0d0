find_package(GTest REQUIRED)
include(GoogleTest)

residua_sources(support_sources support)
add_library(residua_test_support STATIC ${support_sources})
target_link_libraries(residua_test_support PUBLIC residua_kernels GTest::gtest GTest::gmock)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_SOURCE="${PROJECT_SOURCE_DIR}")

# One test program from the sources below FOLDER. Tests are barely optimised: the product does the heavy work.
function(residua_tests name folder)
  residua_sources(sources ${folder})
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  target_link_libraries(${name} PRIVATE residua_test_support GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

residua_tests(kernel_tests kernels)
residua_tests(engine_tests engine residua_engine Eigen3::Eigen)
