/* Limits, read from made-up /proc and /sys trees. */
#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <weft/internal/resources.h>

static char root[32];

static int make_root(void **state WEFT_UNUSED) {
  snprintf(root, sizeof root, "cgroups.XXXXXX");
  return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *facts WEFT_UNUSED,
                        int kind WEFT_UNUSED, struct FTW *walk WEFT_UNUSED) {
  return remove(path);
}

static int remove_root(void **state WEFT_UNUSED) {
  return nftw(root, remove_entry, 8, FTW_DEPTH);
}

static void put(const char *name, const char *text) {
  char path[256];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

static void assert_limits(uint64_t cores, uint64_t memory) {
  weft_cgroup_limits limits = weft_read_cgroup_limits(root);
  assert_int_equal(limits.cores, cores);
  assert_int_equal(limits.memory, memory);
}

static void v2_takes_the_tightest_ancestor(void **state WEFT_UNUSED) {
  assert_limits(UINT64_MAX, UINT64_MAX);
  put("proc/self/cgroup", "0::/job/step/task\n");
  put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                             "30 22 0:26 / /cg rw shared:9 - cgroup2 cgroup2 rw,nsdelegate\n");
  put("cg/job/step/task/cpu.max", "max 100000\n");
  put("cg/job/step/task/memory.max", "max\n");
  put("cg/other/memory.max", "1000\n");
  assert_limits(UINT64_MAX, UINT64_MAX);
  put("cg/job/step/cpu.max", "800000 100000\n");
  put("cg/job/cpu.max", "250000 100000\n");
  put("cg/job/step/memory.max", "6000000000\n");
  put("cg/memory.max", "8000000000\n");
  assert_limits(3, 6000000000);
  put("cg/job/memory.high", "5000000000\n");
  put("cg/cpu.max", "1000 100000\n");
  assert_limits(1, 5000000000);
}

static void v1_has_a_hierarchy_for_each_controller(void **state WEFT_UNUSED) {
  put("proc/self/cgroup", "5:cpuset:/c\n4:memory:/m/job\n3:cpu,cpuacct:/c\n0::/\n");
  put("proc/self/mountinfo", "31 22 0:27 / /set rw - cgroup cgroup rw,cpuset\n"
                             "32 22 0:28 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                             "33 22 0:29 / /mem rw - cgroup cgroup rw,memory\n");
  put("cpu/c/cpu.cfs_quota_us", "-1\n");
  put("cpu/c/cpu.cfs_period_us", "50000\n");
  put("mem/m/job/memory.limit_in_bytes", "9223372036854771712\n");
  put("mem/c/memory.limit_in_bytes", "4096\n");
  assert_limits(UINT64_MAX, UINT64_MAX);
  put("cpu/c/cpu.cfs_quota_us", "200000\n");
  put("mem/m/memory.limit_in_bytes", "1073741824\n");
  assert_limits(4, 1073741824);
}

static void a_container_sees_only_its_part(void **state WEFT_UNUSED) {
  put("proc/self/cgroup", "4:memory:/docker/abc\n");
  put("proc/self/mountinfo", "33 22 0:29 /docker/ab /other rw - cgroup cgroup rw,memory\n"
                             "34 22 0:29 /docker/abc /mem rw - cgroup cgroup rw,memory\n");
  put("other/memory.limit_in_bytes", "4096\n");
  put("otherc/memory.limit_in_bytes", "4096\n");
  put("mem/memory.limit_in_bytes", "536870912\n");
  assert_limits(UINT64_MAX, 536870912);
}

static void resource_limits_count(void **state WEFT_UNUSED) {
  const char *sanitizers = getenv("WEFT_TEST_SANITIZE");
  if (sanitizers && *sanitizers) skip(); /* they reserve more addresses than any limit allows */
  uint64_t usable = weft_usable_memory();
  const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
  for (int i = 0; i < 2; i++) {
    struct rlimit before;
    assert_int_equal(getrlimit(resources[i], &before), 0);
    assert_int_equal(setrlimit(resources[i], &(struct rlimit){usable - 4096, before.rlim_max}), 0);
    uint64_t limited = weft_usable_memory();
    setrlimit(resources[i], &before);
    assert_int_equal(limited, usable - 4096);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(v2_takes_the_tightest_ancestor, make_root, remove_root),
      cmocka_unit_test_setup_teardown(v1_has_a_hierarchy_for_each_controller, make_root,
                                      remove_root),
      cmocka_unit_test_setup_teardown(a_container_sees_only_its_part, make_root, remove_root),
      cmocka_unit_test(resource_limits_count),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
