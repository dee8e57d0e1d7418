weft_add_package(utilities
  SOURCES src/clock.c src/log.c src/nearest.c src/pool.c src/resources.c src/status.c
  USES Threads::Threads)

# Helpers with no state. Each library and program links its own copy, so that none is exported.
add_library(weft_helpers STATIC src/arena.c src/paths.c src/text.c)
target_include_directories(weft_helpers PUBLIC include)
