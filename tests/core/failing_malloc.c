#include "failing_malloc.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static _Atomic uint64_t calls, failing_call;
static atomic_bool counting;

/* Where Weft's code lies. Other libraries are spared, since their failures are not ours to mend. */
static struct { uintptr_t start, size; } code[8];
static size_t code_count;

static int note_code(struct dl_phdr_info *library, size_t size, void *data) {
  (void)size, (void)data;
  for (int i = 0; strstr(library->dlpi_name, "/libweft") && i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    code[code_count].start = library->dlpi_addr + segment->p_vaddr;
    code[code_count].size = segment->p_memsz;
    if (++code_count == sizeof code / sizeof *code) return 1;
  }
  return 0;
}

void malloc_fail_at(uint64_t call) {
  if (!code_count) dl_iterate_phdr(note_code, NULL);
  calls = 0;
  failing_call = call;
  counting = true;
}

uint64_t malloc_calls(void) {
  counting = false;
  return calls;
}

/* A sanitizer's runtime allocates before it is ready to check a thread's code. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))

UNCHECKED static bool fails(const void *caller) {
  bool ours = false;
  for (size_t i = 0; i < code_count; i++) ours |= (uintptr_t)caller - code[i].start < code[i].size;
  if (!ours || ++calls != failing_call) return false;
  errno = ENOMEM;
  return true;
}

/* With a sanitizer, its allocator does the work. */
#define REPLACE(name, parameters, arguments)                                                       \
  extern void *__interceptor_##name parameters __attribute__((weak));                              \
  extern void *__libc_##name parameters;                                                           \
  UNCHECKED __attribute__((visibility("default"))) void *name parameters {                         \
    if (counting && fails(__builtin_return_address(0))) return NULL;                               \
    return __interceptor_##name ? __interceptor_##name arguments : __libc_##name arguments;        \
  }

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t count, size_t size), (count, size))
REPLACE(realloc, (void *old, size_t size), (old, size))
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
