# What `cmake --install` puts in a prefix. The program finds its helpers beside itself and its data at
# ../share/residua and ../lib/residua, so these folders are fixed.

set(programs residua)
set(resources ${PROJECT_SOURCE_DIR}/resources)

install(DIRECTORY ${resources}/lessons ${resources}/samples DESTINATION share/residua)
install(FILES LICENSE DESTINATION share/licenses/residua)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/residua)
install(DIRECTORY docs DESTINATION share/doc/residua)
install(FILES engine/recorder/residua.h DESTINATION include)
install(DIRECTORY engine/petsc/driver DESTINATION share/residua/driver/engine/petsc)
install(FILES engine/recorder/residua.h DESTINATION share/residua/driver/engine/recorder)
install(FILES engine/recorder/petsc/methods.h DESTINATION share/residua/driver/engine/recorder/petsc)
install(FILES engine/recorder/site/sitecustomize.py app/python/residua/_spaces.py DESTINATION lib/residua/site)
install(DIRECTORY app/python/residua DESTINATION lib/residua/python PATTERN __pycache__ EXCLUDE)

if(RESIDUA_GUI)
  list(APPEND programs residua-vtk-reader)
  install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/residua-ffmpeg DESTINATION bin)
  install(PROGRAMS packaging/desktop/residua-desktop DESTINATION bin)
  install(FILES packaging/desktop/residua.desktop DESTINATION share/applications)
  install(FILES packaging/desktop/residua.xml DESTINATION share/mime/packages)
  install(FILES ${resources}/icons/residua.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()

# The installed programs keep using the libraries that they were built with.
set_target_properties(${programs} residua-python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS residua-python residua-recorder LIBRARY DESTINATION lib/residua)
