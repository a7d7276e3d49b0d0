find_package(FastFloat REQUIRED)
find_package(highs REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(zlib-ng REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h REQUIRED)

residua_sources(sources base model mesh io components builtin diagnose fem problem run analysis study lessons report watch petsc)
add_library(residua_engine STATIC ${sources})
residua_precompile(residua_engine)
residua_batch(residua_engine 12 ${sources})
target_link_libraries(residua_engine
  PUBLIC residua_kernels
  PRIVATE Eigen3::Eigen FastFloat::fast_float ICU::uc LibArchive::LibArchive muparser::muparser pugixml::pugixml
          highs::highs nlohmann_json::nlohmann_json zlib-ng::zlib)
target_include_directories(residua_engine SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
set_source_files_properties(io/meshes/vtk.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_VTK_READER=$<BOOL:${RESIDUA_GUI}>)
set_property(SOURCE model/machine.cpp PROPERTY COMPILE_DEFINITIONS
  RESIDUA_VERSION="${PROJECT_VERSION}" RESIDUA_CUDA_VERSION="${CUDAToolkit_VERSION}"
  RESIDUA_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# The program finds its lessons at ../share/residua/lessons.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/residua)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/residua/lessons SYMBOLIC)

# `residua watch` preloads this library, from ../lib/residua, into programs that are not ours. It links only libc.
file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/petsc/*.c)
add_library(residua-recorder MODULE ${recorder_sources})
target_include_directories(residua-recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(residua-recorder PRIVATE -Wall -Wextra $<$<BOOL:${RESIDUA_WERROR}>:-Werror>)
set_target_properties(residua-recorder PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden LINK_OPTIONS ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/residua)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/residua/site)
foreach(file IN ITEMS engine/recorder/site/sitecustomize.py app/python/residua/_spaces.py)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/lib/residua/site/${name} SYMBOLIC)
endforeach()

# The driver for PETSc is shipped as source, in ../share/residua/driver, and built against the user's PETSc.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/residua/driver/engine)
foreach(folder IN ITEMS petsc recorder)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/residua/driver/engine/${folder} SYMBOLIC)
endforeach()

# VTK's readers run in a program of their own, which must be installed beside residua.
if(RESIDUA_GUI)
  find_package(HDF5 REQUIRED COMPONENTS C HL)
  find_package(netCDF REQUIRED)
  find_package(VTK REQUIRED COMPONENTS IOExodus IOLegacy IOXML)
  residua_sources(reader_sources vtk_reader)
  add_executable(residua-vtk-reader ${reader_sources})
  target_include_directories(residua-vtk-reader PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(residua-vtk-reader PRIVATE -O1)
  target_link_libraries(residua-vtk-reader
    PRIVATE hdf5::hdf5 hdf5::hdf5_hl netCDF::netcdf VTK::IOExodus VTK::IOLegacy VTK::IOXML)
  add_dependencies(residua_engine residua-vtk-reader)
endif()
