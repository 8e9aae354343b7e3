cmake_minimum_required(VERSION 4.4)
project(eiv VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Sparse regression when the covariates are measured with error")

option(EIV_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(EIV_MPI "Build the module for MPI if that is found" ON)
option(EIV_PYTHON "Build the Python package, which needs nanobind" OFF)
option(EIV_TESTS "Build the tests" OFF)
option(EIV_ONE_MODULE "Build one CPU module, not one for each instruction set" OFF)
option(EIV_UNITY "Compile each folder of the library as one file; off, a small edit rebuilds sooner" ON)
option(EIV_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(instruction_sets x86-64-v2 x86-64-v3 x86-64-v4)
  if(EIV_ONE_MODULE)
    set(instruction_sets x86-64-v3)
  endif()
else()
  set(instruction_sets generic)
endif()
set(EIV_INSTRUCTION_SETS "${instruction_sets}" CACHE STRING "A CPU module is built for each")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "eiv needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}: name another in CXX, and build in a fresh folder")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so both find their modules in the same way.
include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these two, ccache passes over whatever uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
if(EIV_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# What every target inside the project compiles with.
add_library(eiv_internal INTERFACE)
target_include_directories(eiv_internal INTERFACE include host)
target_link_libraries(eiv_internal INTERFACE Boost::headers Threads::Threads)

# A back end: a shared library that exports one function, and finds the rest in libeiv.
add_custom_target(eiv_modules)
function(eiv_add_module name)
  set(exports ${PROJECT_SOURCE_DIR}/host/engine/module.map)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE eiv eiv_internal)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/eiv
    LINK_DEPENDS ${exports}
    INSTALL_RPATH "$ORIGIN/..")
  # A module made for the tests is no part of the product.
  cmake_path(SET tests ${PROJECT_SOURCE_DIR}/tests)
  cmake_path(IS_PREFIX tests ${CMAKE_CURRENT_SOURCE_DIR} for_tests)
  if(NOT for_tests)
    add_dependencies(eiv_modules ${name})
    install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/eiv)
  endif()
endfunction()

add_subdirectory(host)
add_subdirectory(host/cpu)
if(EIV_PYTHON)
  add_subdirectory(host/python)
endif()
if(EIV_MPI)
  add_subdirectory(host/mpi)
endif()

if(EIV_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for sm_75 and sm_90, and PTX that the driver compiles for any other card.
    set(CMAKE_CUDA_ARCHITECTURES "75;90-real" CACHE STRING "The cards to compile for")
    enable_language(CUDA)
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
    add_subdirectory(cuda)
  else()
    message(STATUS "No CUDA toolkit of version 13 or later: building without the CUDA back end")
  endif()
endif()

if(EIV_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
