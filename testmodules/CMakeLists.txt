# The modules that the framework's tests and benchmarks run, built as a user's plugin would be.
weft_add_plugin(weft_testmodules
  SOURCES src/alike.c src/conditions.c src/counter.c src/digest.c src/fault.c src/fetch.c src/fill.c
          src/histogram.c src/hits.c src/loop.c src/misuse.c src/opaque.c src/outside.c src/pause.c
          src/plugin.c src/source.c src/step.c src/sum.c src/witness.c src/workspace.c
  KERNELS src/fill_kernels.h src/kernels.h)
target_include_directories(weft_testmodules PRIVATE include)
target_link_libraries(weft_testmodules PRIVATE Threads::Threads)
