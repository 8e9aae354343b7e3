find_package(FastFloat REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(eiv SHARED)
# Most of a file's time goes to its headers and templates, so each folder is compiled as one. Names
# in its files' unnamed namespaces must therefore differ.
set_target_properties(eiv PROPERTIES UNITY_BUILD ${EIV_UNITY} UNITY_BUILD_MODE GROUP)
foreach(folder args call data engine estimators model model/errors report saved select store study tuning)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(eiv PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
add_library(eiv::eiv ALIAS eiv)
target_include_directories(eiv PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(eiv PUBLIC cxx_std_20)
target_link_libraries(eiv PRIVATE
  eiv_internal
  Eigen3::Eigen
  fmt::fmt
  FastFloat::fast_float
  muparser::muparser
  nlohmann_json::nlohmann_json
  SQLite3::SQLite3
  tomlplusplus::tomlplusplus
  ZLIB::ZLIB
  ${CSV_LIBRARY}
  ${CMAKE_DL_LIBS})
# The loader then need not look up the library's calls to itself at each start.
target_link_options(eiv PRIVATE LINKER:-Bsymbolic-functions)
target_compile_definitions(eiv PRIVATE EIV_VERSION="${PROJECT_VERSION}")
if(NOT SKBUILD) # A wheel would hold each link as another copy.
  set_target_properties(eiv PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

add_subdirectory(cli)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/eiv)
write_basic_package_version_file(eivConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS eiv EXPORT eiv)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/eiv TYPE INCLUDE)
# The public headers need no other package, so the exported target is the whole configuration.
install(EXPORT eiv NAMESPACE eiv:: FILE eivConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/eivConfigVersion.cmake DESTINATION ${package_folder})
