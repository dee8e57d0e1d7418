#include <weft/internal/resources.h>

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>
#include <weft/internal/basics.h>

static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return NULL;
  return fopen(path, "re");
}

/* The file's word at `index`, as a limit. For none, v2 writes "max", and v1 writes -1 or a number
 * near 2^63. */
static uint64_t read_limit(const char *folder, const char *name, unsigned index) {
  FILE *file = open_in(folder, name);
  if (!file) return UINT64_MAX;
  char words[2][32] = {"", ""};
  int count = fscanf(file, "%31s %31s", words[0], words[1]);
  fclose(file);
  long long limit = count > (int)index ? strtoll(words[index], NULL, 10) : 0;
  return limit > 0 && limit < 1LL << 62 ? (uint64_t)limit : UINT64_MAX;
}

static void limit_cores(weft_cgroup_limits *limits, uint64_t quota, uint64_t period) {
  if (quota == UINT64_MAX || period == UINT64_MAX) return;
  limits->cores = WEFT_MIN(limits->cores, (quota + period - 1) / period);
}

/* A folder has only the files of its own version and controllers. */
static void read_cgroup(weft_cgroup_limits *limits, const char *folder) {
  limit_cores(limits, read_limit(folder, "cpu.max", 0), read_limit(folder, "cpu.max", 1));
  limit_cores(limits, read_limit(folder, "cpu.cfs_quota_us", 0),
              read_limit(folder, "cpu.cfs_period_us", 0));
  static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
  for (size_t i = 0; i < WEFT_COUNT_OF(names); i++) {
    uint64_t bytes = read_limit(folder, names[i], 0);
    limits->memory = WEFT_MIN(limits->memory, bytes);
  }
}

static bool list_has(const char *list, const char *word) {
  for (size_t length; *list; list += length + (list[length] == ',')) {
    length = strcspn(list, ",");
    if (length == strlen(word) && memcmp(list, word, length) == 0) return true;
  }
  return false;
}

/* Reads `cgroup` and its ancestors, wherever the hierarchy of `controller` (null for v2) is
 * mounted. A container's mount may show only the part of the hierarchy below `top`. */
static void read_hierarchy(weft_cgroup_limits *limits, const char *root, const char *controller,
                           const char *cgroup) {
  FILE *mounts = open_in(root, "proc/self/mountinfo");
  if (!mounts) return;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;) {
    char top[1024], mount_point[1024], type[16], options[256], folder[PATH_MAX];
    const char *tail = strstr(line, " - ");
    if (!tail || sscanf(tail, " - %15s %*s %255s", type, options) != 2) continue;
    if (strcmp(type, controller ? "cgroup" : "cgroup2") != 0) continue;
    if (controller && !list_has(options, controller)) continue;
    if (sscanf(line, "%*s %*s %*s %1023s %1023s", top, mount_point) != 2) continue;

    size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(cgroup, top, hidden) != 0 || (cgroup[hidden] && cgroup[hidden] != '/')) continue;
    int length = snprintf(folder, sizeof folder, "%s%s%s", root, mount_point, cgroup + hidden);
    if (length >= (int)sizeof folder) continue;
    char *below_mount = folder + strlen(root) + strlen(mount_point);
    read_cgroup(limits, folder);
    for (char *slash; (slash = strrchr(below_mount, '/'));) {
      *slash = '\0';
      read_cgroup(limits, folder);
    }
  }
  free(line);
  fclose(mounts);
}

weft_cgroup_limits weft_read_cgroup_limits(const char *root) {
  weft_cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
  FILE *memberships = open_in(root, "proc/self/cgroup");
  if (!memberships) return limits;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, memberships) > 0;) {
    /* "4:cpu,cpuacct:/a/b" in v1, "0::/a/b" in v2 */
    char *cgroup = line;
    strsep(&cgroup, ":");
    const char *controllers = strsep(&cgroup, ":");
    if (!cgroup) continue;
    cgroup[strcspn(cgroup, "\n")] = '\0';
    if (!*controllers) read_hierarchy(&limits, root, NULL, cgroup);
    if (list_has(controllers, "cpu")) read_hierarchy(&limits, root, "cpu", cgroup);
    if (list_has(controllers, "memory")) read_hierarchy(&limits, root, "memory", cgroup);
  }
  free(line);
  fclose(memberships);
  return limits;
}

unsigned weft_usable_cores(void) {
  cpu_set_t mask;
  uint64_t cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                       ? (uint64_t)CPU_COUNT(&mask)
                       : (uint64_t)sysconf(_SC_NPROCESSORS_ONLN); /* more than a set can hold */
  uint64_t quota = weft_read_cgroup_limits("").cores;
  return (unsigned)WEFT_MIN(cores, quota);
}

static uint64_t limit_on(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                             : UINT64_MAX;
}

uint64_t weft_usable_memory(void) {
  uint64_t of_cgroup = weft_read_cgroup_limits("").memory;
  uint64_t of_all = limit_on(RLIMIT_AS), of_data = limit_on(RLIMIT_DATA);
  return WEFT_MIN(of_cgroup, WEFT_MIN(of_all, of_data));
}

uint64_t weft_address_space_left(void) {
  const uint64_t of_all = limit_on(RLIMIT_AS), of_data = limit_on(RLIMIT_DATA);
  if (of_all == UINT64_MAX && of_data == UINT64_MAX) return UINT64_MAX;
  char text[256] = "";
  int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) {
    (void)!read(descriptor, text, sizeof text - 1);
    close(descriptor);
  }
  enum { ALL = 0, DATA = 5, COLUMNS };
  uint64_t used[COLUMNS], page = (uint64_t)sysconf(_SC_PAGESIZE);
  char *next = text;
  for (int i = 0; i < COLUMNS; i++) used[i] = page * strtoull(next, &next, 10);
  return WEFT_MIN(of_all - WEFT_MIN(used[ALL], of_all), of_data - WEFT_MIN(used[DATA], of_data));
}
