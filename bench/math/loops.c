#include "loop_kernels.h"

#define ENTRY(name, real, call) {#name, sizeof(real), JOIN(KERNEL_OF(name, real), _launch_)},
const loop JOIN(SIDE, loops)[] = {LOOPS(ENTRY, float) LOOPS(ENTRY, double){0}};
