find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Without the window, only the exports that draw nothing are left. Its users need neither Qt's nor VTK's headers.
if(RESIDUA_GUI)
  residua_sources(sources ui session render views export workbench lessons window)
else()
  file(GLOB sources CONFIGURE_DEPENDS export/*.cpp)
endif()
add_library(residua_app STATIC ${sources})
residua_batch(residua_app 8 ${sources})
target_compile_definitions(residua_app PUBLIC RESIDUA_GUI=$<BOOL:${RESIDUA_GUI}> RESIDUA_VERSION="${PROJECT_VERSION}")
target_compile_options(residua_app PRIVATE -O1)
target_link_libraries(residua_app PUBLIC residua_engine PRIVATE nlohmann_json::nlohmann_json)

if(RESIDUA_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Widgets Charts Svg OpenGLWidgets)
  set(vtk_modules CommonCore CommonDataModel GUISupportQt RenderingCore RenderingOpenGL2)
  find_package(VTK REQUIRED COMPONENTS ${vtk_modules})
  list(TRANSFORM vtk_modules PREPEND VTK::)
  target_link_libraries(residua_app PRIVATE Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::OpenGLWidgets ${vtk_modules})
  residua_precompile(residua_app complex filesystem ranges variant QApplication QBoxLayout QComboBox QFormLayout QLabel
    QLineEdit QMenu QMouseEvent QPainter QPainterPath QPushButton QTimer QToolButton)
  # One file uses Qt's private headers, which lie in a folder for each module and version.
  foreach(folder IN ITEMS QtCore/${Qt6_VERSION} QtGui/${Qt6_VERSION} QtCore/${Qt6_VERSION}/QtCore QtGui/${Qt6_VERSION}/QtGui)
    set_property(SOURCE window/presentation.cpp APPEND PROPERTY
      COMPILE_OPTIONS -isystem${QT6_INSTALL_PREFIX}/${QT6_INSTALL_HEADERS}/${folder})
  endforeach()
  set_target_properties(residua_app PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)

  set(resources ${PROJECT_SOURCE_DIR}/resources)
  file(GLOB assets CONFIGURE_DEPENDS ${resources}/icons/* ${resources}/themes/*)
  qt_add_resources(residua_app assets BASE ${resources} FILES ${assets})

  # The program finds its samples at ../share/residua/samples.
  file(CREATE_LINK ${resources}/samples ${PROJECT_BINARY_DIR}/share/residua/samples SYMBOLIC)

  # FFmpeg encodes the animations. The program runs the link that lies beside it, whatever the PATH.
  find_program(RESIDUA_FFMPEG ffmpeg REQUIRED)
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${RESIDUA_FFMPEG} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/residua-ffmpeg SYMBOLIC)
endif()

residua_sources(cli_sources cli)
add_executable(residua ${cli_sources})
residua_batch(residua 7 ${cli_sources})
target_compile_definitions(residua PRIVATE RESIDUA_CUDA=$<BOOL:${RESIDUA_CUDA}>)
target_compile_options(residua PRIVATE -O1)
target_link_libraries(residua PRIVATE residua_app CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(residua residua-recorder)

# The Python package calls this library through ctypes, so one build serves every Python.
add_library(residua-python MODULE python/binding.cpp python/results.cpp python/recorder.c)
target_compile_options(residua-python PRIVATE -O1)
target_link_libraries(residua-python PRIVATE residua_engine nlohmann_json::nlohmann_json)
target_link_options(residua-python PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(residua-python PROPERTIES CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/residua)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/python/residua ${PROJECT_BINARY_DIR}/python/residua SYMBOLIC)
