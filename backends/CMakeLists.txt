add_library(weft_device SHARED
  src/allocator.c src/backend.c src/block_table.c src/cpu.c src/event.c src/notify.c src/stream.c
  src/token.c src/work.c
  src/sim/sim.c src/cuda/absent.c)
add_library(Weft::device ALIAS weft_device)
target_link_libraries(weft_device PRIVATE weft_utilities Threads::Threads)
target_include_directories(weft_device PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/utilities/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(weft_device PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
