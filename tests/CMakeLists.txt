find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# One executable for each folder of tests, kept out of bin/.
function(eiv_test_executable name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE
    eiv eiv_internal fmt::fmt GTest::gmock GTest::gtest_main rapidcheck)
  # Tests spend their time in the library, so they are compiled for a quick build.
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  # The first one precompiles these headers for all.
  get_property(first GLOBAL PROPERTY first_test_executable)
  if(first)
    target_precompile_headers(${name} REUSE_FROM ${first})
  elseif(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} PRIVATE
      <filesystem> <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h> <random>)
    set_property(GLOBAL PROPERTY first_test_executable ${name})
  endif()
endfunction()

# Runs a command as a test, with the property tests' seed fixed.
function(eiv_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
