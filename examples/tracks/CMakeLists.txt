cmake_minimum_required(VERSION 3.22)
project(tracks LANGUAGES C)
if(NOT TARGET Weft::weft)
  find_package(Weft REQUIRED)
endif()
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(NOT Eigen3_FOUND AND NOT PROJECT_IS_TOP_LEVEL)
  return() # Weft builds without Eigen and C++
endif()
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
enable_language(CXX)

weft_add_plugin(tracks SOURCES tracks.cpp KERNELS gun_kernels.h fit_kernels.hpp)
target_link_libraries(tracks PRIVATE Eigen3::Eigen)
