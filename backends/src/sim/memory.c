/* Knows whose every block is, and fills blocks with poison. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim.h"

/* Large blocks are mostly unused capacity, so they are not written to: a file of poison is mapped
 * over them, copy on write. An inaccessible guard follows each. */
enum { MAPPED_FROM = 256 << 10, POISON_FILE_SIZE = 2 << 20, GUARD = 64 << 10 };

static uint8_t poison_byte(const sim *self) {
  return (uint8_t)(0xA5 ^ self->backend->options.sim.poison);
}

/* Without the file, poison is only slower. To pass a limit on file sizes would raise SIGXFSZ. */
void sim_memory_open(sim *self) {
  char piece[16 << 10];
  memset(piece, poison_byte(self), sizeof piece);
  struct rlimit limit;
  bool fits = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= POISON_FILE_SIZE;
  self->poison_file = fits ? memfd_create("weft poison", MFD_CLOEXEC) : -1;
  for (size_t size = 0; self->poison_file >= 0 && size < POISON_FILE_SIZE; size += sizeof piece)
    if (write(self->poison_file, piece, sizeof piece) != (ssize_t)sizeof piece) {
      close(self->poison_file);
      self->poison_file = -1;
    }
}

void sim_memory_close(sim *self) {
  if (self->poison_file >= 0) close(self->poison_file);
  free(self->regions);
}

void sim_poison_now(const sim *self, void *memory, size_t bytes) {
  for (size_t done = 0; done < bytes; done += POISON_FILE_SIZE) {
    char *piece = (char *)memory + done;
    size_t size = WEFT_MIN(bytes - done, POISON_FILE_SIZE);
    if (bytes < MAPPED_FROM || self->poison_file < 0 ||
        mmap(piece, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             self->poison_file, 0) != piece)
      memset(piece, poison_byte(self), size);
  }
}

static void *obtain(size_t bytes) {
  if (bytes < MAPPED_FROM) return aligned_alloc(BLOCK_ALIGNMENT, bytes);
  char *memory =
      mmap(NULL, bytes + GUARD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  mprotect(memory + bytes, GUARD, PROT_NONE);
  return memory;
}

/* The number of regions that start at or before `address`. */
static size_t regions_up_to(const sim *self, uintptr_t address) {
  size_t low = 0;
  for (size_t high = self->region_count; low < high;) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)self->regions[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static const sim_region *region_at(const sim *self, uintptr_t address) {
  size_t count = regions_up_to(self, address);
  const sim_region *region = count ? &self->regions[count - 1] : NULL;
  return region && address - (uintptr_t)region->start < region->bytes ? region : NULL;
}

static weft_status add_region(sim *self, const weft_device *device, size_t bytes, void **memory) {
  uint64_t limit = self->backend->options.sim.memory;
  if (device && limit && self->devices[device->index].used + bytes > limit)
    return weft_fail(WEFT_ERROR_MEMORY, "sim device %u is out of memory", device->index);
  sim_region *regions = realloc(self->regions, (self->region_count + 1) * sizeof *regions);
  WEFT_TRY(weft_allocated(regions));
  self->regions = regions;
  WEFT_TRY(weft_allocated(*memory = obtain(bytes)));
  size_t place = regions_up_to(self, (uintptr_t)*memory);
  memmove(regions + place + 1, regions + place, (self->region_count++ - place) * sizeof *regions);
  regions[place] = (sim_region){*memory, bytes, device};
  if (device) self->devices[device->index].used += bytes;
  return WEFT_OK;
}

weft_status sim_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory) {
  sim *self = backend->state;
  pthread_mutex_lock(&self->lock);
  weft_status status = add_region(self, device, bytes, memory);
  pthread_mutex_unlock(&self->lock);
  return status;
}

void sim_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes) {
  sim *self = backend->state;
  pthread_mutex_lock(&self->lock);
  size_t next = regions_up_to(self, (uintptr_t)memory);
  memmove(self->regions + next - 1, self->regions + next,
          (self->region_count-- - next) * sizeof *self->regions);
  if (device) self->devices[device->index].used -= bytes;
  pthread_mutex_unlock(&self->lock);
  if (bytes < MAPPED_FROM)
    free(memory);
  else
    munmap(memory, bytes + GUARD);
}

bool sim_is_pinned(const sim *self, const void *pointer) {
  const sim_region *region = region_at(self, (uintptr_t)pointer);
  return region && !region->device;
}

/* `device` is null for the host's end of a copy, which may also be in no block at all. */
static weft_status check_end(const sim *self, const weft_device *device, const void *pointer,
                             size_t bytes) {
  const sim_region *region = region_at(self, (uintptr_t)pointer);
  const weft_device *owner = region ? region->device : NULL;
  if (owner && !device)
    return weft_fail(WEFT_ERROR_MISUSE, "the host's end of a copy is memory of device %u",
                     owner->index);
  if (device && owner != device)
    return weft_fail(WEFT_ERROR_MISUSE, "a copy or fill on device %u names memory of %s",
                     device->index, owner ? "another device" : "the host");
  if (region && bytes > (size_t)(region->start + region->bytes - (const char *)pointer))
    return weft_fail(WEFT_ERROR_MISUSE, "a copy or fill of %zu bytes overruns its block", bytes);
  return WEFT_OK;
}

static weft_status check_arguments(const sim *self, const weft_device *device, const work *item) {
  for (size_t at = 0; at + sizeof(uintptr_t) <= item->bytes; at += sizeof(uintptr_t)) {
    uintptr_t word;
    memcpy(&word, (const char *)item->from + at, sizeof word);
    const sim_region *region = region_at(self, word);
    if (region && region->device && region->device != device)
      return weft_fail(WEFT_ERROR_MISUSE, "kernel '%s' on device %u was given memory of device %u",
                       item->kernel->name, device->index, region->device->index);
  }
  return WEFT_OK;
}

weft_status sim_check_pointers(const sim *self, const weft_device *device, const work *item) {
  if (item->kind == WORK_KERNEL) return check_arguments(self, device, item);
  if (item->from)
    WEFT_TRY(
        check_end(self, item->kind == WORK_TO_DEVICE ? NULL : device, item->from, item->bytes));
  if (!item->bytes) return WEFT_OK;
  return check_end(self, item->kind == WORK_TO_HOST ? NULL : device, item->to, item->bytes);
}
