/* How much of the machine this process may use. Batch systems and containers set limits that are
 * far below what the hardware has. Each call reads the limits afresh, from several files. */
#ifndef WEFT_INTERNAL_RESOURCES_H
#define WEFT_INTERNAL_RESOURCES_H

#include <stdint.h>
#include <weft/export.h>

/* The cores of the affinity mask, or fewer under a cgroup's CPU quota. At least 1. */
WEFT_API unsigned weft_usable_cores(void);

/* Bytes: the least of the cgroup's memory limit, RLIMIT_AS and RLIMIT_DATA. UINT64_MAX if none. */
WEFT_API uint64_t weft_usable_memory(void);

/* The bytes that RLIMIT_AS and RLIMIT_DATA still let it map. UINT64_MAX if neither is set.
 * Allocates nothing. */
WEFT_API uint64_t weft_address_space_left(void);

/* Each is UINT64_MAX if there is no limit. */
typedef struct weft_cgroup_limits {
  uint64_t cores; /* the CPU quota, rounded up */
  uint64_t memory;
} weft_cgroup_limits;

/* The tightest limits of this process's cgroups (v1 and v2) and of their ancestors. `root` is put
 * before every path: "" but in tests. */
WEFT_API weft_cgroup_limits weft_read_cgroup_limits(const char *root);

#endif
