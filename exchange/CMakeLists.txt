file(GLOB sources CONFIGURE_DEPENDS src/*.c)
weft_add_package(exchange SOURCES ${sources} USES weft_core PRIVATE Threads::Threads)
weft_add_kernels(weft_exchange src/gather_kernels.h)
