cmake_minimum_required(VERSION 3.22)
project(Frozen C)
find_package(Weft 0.1 REQUIRED)

weft_add_plugin(frozen
  SOURCES plugin/analysis.c plugin/observers.c plugin/plugin.c plugin/producers.c plugin/source.c
  KERNELS plugin/kernels.h)

add_executable(embed programs/embed.c)
target_link_libraries(embed PRIVATE Weft::weft)

add_executable(device programs/device.c)
target_link_libraries(device PRIVATE Weft::device)
weft_add_kernels(device programs/device_kernels.h)
