find_package(GTest REQUIRED)
include(GoogleTest)

residua_sources(support_sources support)
add_library(residua_test_support STATIC ${support_sources})
target_link_libraries(residua_test_support PUBLIC residua_kernels GTest::gtest GTest::gmock)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_SOURCE="${PROJECT_SOURCE_DIR}")

# One test program from the sources below FOLDER. Tests are barely optimised: the product does the heavy work.
function(residua_test_program name folder)
  residua_sources(sources ${folder})
  add_executable(${name} ${sources})
  residua_precompile(${name} filesystem gmock/gmock.h gtest/gtest.h)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  target_link_libraries(${name} PRIVATE residua_test_support GTest::gtest_main ${ARGN})
endfunction()

function(residua_tests name folder)
  residua_test_program(${ARGV})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

residua_tests(kernel_tests kernels)
residua_tests(engine_tests engine residua_engine Eigen3::Eigen)
set_source_files_properties(engine/run/faults_test.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_CUDA=$<BOOL:${RESIDUA_CUDA}>)

find_package(nlohmann_json REQUIRED)
residua_tests(cli_tests app/cli residua_engine nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE RESIDUA_GUI=$<BOOL:${RESIDUA_GUI}>)
residua_precompile(cli_tests nlohmann/json.hpp)
add_dependencies(cli_tests residua)

# These need the environment of packaging/environment-watch.yml, whose folder RESIDUA_WATCH_ENVIRONMENT names.
foreach(name IN ITEMS package petsc watch)
  add_test(NAME python_${name} COMMAND sh -c [[
    [ -x "$RESIDUA_WATCH_ENVIRONMENT/bin/python" ] || exit 77
    exec "$RESIDUA_WATCH_ENVIRONMENT/bin/python" "$0"
  ]] ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${name}.py)
  set_tests_properties(python_${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 1800 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()

if(RESIDUA_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Widgets Test)
  find_package(muparser REQUIRED)
  residua_test_program(window_tests app/window residua_app Qt6::Widgets Qt6::Test muparser::muparser)
  residua_precompile(window_tests QApplication QComboBox QLabel QLineEdit QMainWindow QTest)
  add_dependencies(window_tests residua)
  # One virtual display serves all the window's tests.
  add_test(NAME window_tests COMMAND sh -c [[
    command -v xvfb-run >/dev/null || exit 77
    exec xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24" "$0"
  ]] $<TARGET_FILE:window_tests>)
  set_tests_properties(window_tests PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 ENVIRONMENT QT_QPA_PLATFORM=xcb)
endif()
