weft_add_package(utilities
  SOURCES src/clock.c src/log.c src/nearest.c src/pool.c src/status.c
  USES Threads::Threads)
