cmake_minimum_required(VERSION 3.25)
project(Culprit VERSION 0.1.0 DESCRIPTION "Finds the commit that made a CUDA library slower" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(CULPRIT_TESTS "Build the tests and benchmarks" ON)

include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/layers.cmake)
include(scripts/cmake/embed.cmake)

file(GLOB layers CONFIGURE_DEPENDS bisect/CMakeLists.txt db/CMakeLists.txt src/*/CMakeLists.txt)
foreach(layer IN LISTS layers)
  cmake_path(GET layer PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(scripts/cmake/install.cmake)

if(CULPRIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
