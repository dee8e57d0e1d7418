pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

file(GLOB config CONFIGURE_DEPENDS src/registry/*.c src/config/*.c)
weft_add_package(core
  SOURCES ${config} src/job/summarize.c
    src/graph/build.c src/graph/connect.c src/graph/kept.c src/graph/nodes.c src/graph/outline.c
    src/graph/plan.c src/graph/validate.c
    src/memory/constant.c src/memory/reshape.c src/memory/scope.c src/memory/stored.c
    src/memory/transfer.c
    src/run/blame.c src/run/downloads.c src/run/each_event.c src/run/inputs.c src/run/intake.c src/run/lanes.c
    src/run/order.c src/run/outputs.c src/run/phases.c src/run/slot.c src/run/step.c
    src/run/watchdog.c
    src/context/context.c src/context/getting.c src/context/putting.c src/context/waiting.c
    src/job/chosen.c src/job/job.c src/job/lifecycle.c src/job/log.c src/job/loop.c
    src/job/report.c src/job/resume.c src/job/services.c src/job/sites.c
  USES weft_dataformats
  PRIVATE PkgConfig::YAML ${CMAKE_DL_LIBS} Threads::Threads)
weft_add_kernels(weft_core src/memory/reshape_kernels.h)
target_compile_definitions(weft_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
