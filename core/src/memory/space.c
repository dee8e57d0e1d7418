#include "memory/space.h"

#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>

static const char *const backends[] = {WEFT_BACKEND_NAMES};

_Static_assert(WEFT_COUNT_OF(backends) == SPACE_COUNT, "each backend has a memory space");
_Static_assert(WEFT_ON_CPU == 1 << SPACE_HOST && WEFT_ON_SIM == 1 << SPACE_SIM &&
                   WEFT_ON_CUDA == 1 << SPACE_CUDA,
               "a space's number is the bit of its flag");

const char *space_backend(memory_space space) {
  return backends[space];
}

weft_status space_of_backend(const char *backend, memory_space *space) {
  weft_nearest nearest = {.name = backend};
  for (*space = 0; *space < SPACE_COUNT; ++*space) {
    if (strcmp(backend, backends[*space]) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, backends[*space]);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "'%s' is not cpu, sim or cuda%s", backend, nearest.hint);
}
