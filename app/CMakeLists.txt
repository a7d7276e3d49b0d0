find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

residua_sources(cli_sources cli report)
add_executable(residua ${cli_sources})
target_compile_definitions(residua PRIVATE RESIDUA_GUI=$<BOOL:${RESIDUA_GUI}> RESIDUA_VERSION="${PROJECT_VERSION}")
target_compile_options(residua PRIVATE -O1)
target_link_libraries(residua PRIVATE residua_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
