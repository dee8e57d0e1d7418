add_library(weft_device SHARED
  src/allocator.c src/backend.c src/block_table.c src/cpu.c src/event.c src/failure.c src/math.c
  src/notify.c src/recording.c src/stream.c src/thread_cache.c src/token.c src/work.c
  src/algorithms/algorithms.c src/algorithms/host.c
  src/sim/memory.c src/sim/queue.c src/sim/sim.c
  src/tasks/flow.c src/tasks/graphviz.c src/tasks/replay.c src/tasks/task.c src/tasks/tracks.c)
weft_add_kernels(weft_device src/algorithms/bin_kernels.h src/algorithms/sort_kernels.h)
add_library(Weft::device ALIAS weft_device)
target_link_libraries(weft_device PRIVATE weft_utilities Threads::Threads PUBLIC m
                      INTERFACE $<BUILD_INTERFACE:weft_helpers>)
target_include_directories(weft_device PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/utilities/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
weft_publish_library(weft_device utilities backends)

if(WEFT_HAS_CUDA)
  target_sources(weft_device PRIVATE
    src/algorithms/cub_scans.cu src/algorithms/cub_sorts.cu
    src/cuda/devices.c src/cuda/gpu.c src/cuda/memory.c src/cuda/probe.cu
    src/cuda/small_copy.cu src/cuda/wait.c)
  target_link_libraries(weft_device PRIVATE CUDA::cudart_static)
else()
  target_sources(weft_device PRIVATE src/cuda/absent.c)
endif()
