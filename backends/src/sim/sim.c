#include "../backend.h"

static weft_status refuse(weft_backend *backend WEFT_UNUSED) {
  return weft_fail(WEFT_ERROR_UNAVAILABLE, "the sim backend is not written yet");
}

const backend_ops sim_ops = {.name = "sim", .open = refuse};
