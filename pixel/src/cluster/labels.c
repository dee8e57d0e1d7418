#include "labels.h"

enum { STRIDE = PIXEL_IMAGE_STRIDE };

/* The image holds marks: a label, counted from the module's first, below its own complement. The
 * OR of several marks is thus a mark only if they are the same. Sixteen bits are enough, since the
 * digis that start labels do not touch, and a module has room for 16,640 such. */
static uint32_t mark_of(uint32_t label) {
  return ~label << 16 | label;
}

static uint32_t find_root(uint32_t *parents, uint32_t label) {
  while (parents[label] != label) label = parents[label] = parents[parents[label]];
  return label;
}

/* Joins the labels around a cell, and returns the mark of their root. Inlined, it would take
 * registers from draw(). */
static __attribute__((noinline)) uint32_t join_around(pixel_labeller *self, const uint32_t *cell) {
  static const int steps[] = {-STRIDE - 1, -STRIDE,    -STRIDE + 1, -1,
                              1,           STRIDE - 1, STRIDE,      STRIDE + 1};
  const uint32_t first = self->count;
  uint32_t *parents = self->parents, joins = self->joins;
  uint32_t marks[8], count = 0;
  for (int i = 0; i < 8; i++) {
    marks[count] = cell[steps[i]];
    count += marks[count] != 0;
  }
  uint32_t root = find_root(parents, first + (marks[0] & 0xFFFF));
  for (uint32_t i = 1; i < count; i++) {
    const uint32_t other = find_root(parents, first + (marks[i] & 0xFFFF));
    const uint32_t early = other < root ? other : root, late = other < root ? root : other;
    self->joined[joins] = late;
    joins += late != early;
    root = parents[late] = early;
  }
  self->joins = joins;
  return mark_of(root - first);
}

/* Gives up, and returns false, at a cell that is drawn already. */
static bool draw(pixel_labeller *self, const uint32_t *cells, size_t count, uint32_t *labels) {
  uint32_t *image = self->image, unused = mark_of(0);
  const uint32_t first = self->count, *wanted = self->wanted;
  const uint8_t *codes = self->codes;
  image[PIXEL_NO_CELL] = 1; /* so that one test finds both rare cases */
  for (size_t i = 0; i < count; i++) {
    const uint32_t *later = &image[cells[i + PIXEL_CELLS_AHEAD]];
    __builtin_prefetch(later - STRIDE);
    __builtin_prefetch(later);
    __builtin_prefetch(later + STRIDE);
    __builtin_prefetch(codes + wanted[i]);
    uint32_t *cell = &image[cells[i]];
    if (__builtin_expect(*cell != 0, 0)) {
      if (cell != &image[PIXEL_NO_CELL]) return false;
      labels[i] = 0;
      continue;
    }
    uint32_t mark = cell[STRIDE - 1] | cell[STRIDE] | cell[STRIDE + 1] | cell[-STRIDE - 1] |
                    cell[-STRIDE] | cell[-STRIDE + 1] | cell[-1] | cell[1];
    if (__builtin_expect(mark & mark >> 16, 0)) mark = join_around(self, cell);
    /* Marks fall as labels rise, so a digi alone takes the unused one with no branch to mispredict.
     */
    *cell = mark = mark > unused ? mark : unused;
    const uint32_t next = mark + (mark_of(1) - mark_of(0));
    unused = next < unused ? next : unused;
    labels[i] = first + (mark & 0xFFFF);
  }
  self->wanted += count;
  self->count += unused & 0xFFFF;
  return true;
}

/* It goes on to a multiple of eight, which makes the loop's end easier to predict. */
static void erase(uint32_t *image, const uint32_t *cells, size_t count) {
  for (size_t i = 0; i < count; i += 8)
    for (size_t j = 0; j < 8; j++) image[cells[i + j]] = 0;
}

/* `visits` is scratch memory. */
static void remove_repeats(uint32_t *image, uint32_t *cells, size_t count, uint32_t *visits) {
  for (size_t i = 0; i < count; i++) image[cells[i]]++;
  for (size_t i = 0; i < count; i++) visits[i] = image[cells[i]];
  erase(image, cells, count);
  for (size_t i = 0; i < count; i++)
    if (visits[i] > 1) cells[i] = PIXEL_NO_CELL;
}

bool pixel_label_module(pixel_labeller *labeller, uint32_t *cells, uint32_t count,
                        uint32_t *labels) {
  const uint32_t joins = labeller->joins;
  for (bool repeats = false;; repeats = true) {
    const bool drawn = draw(labeller, cells, count, labels);
    erase(labeller->image, cells, count);
    if (drawn) return repeats;
    remove_repeats(labeller->image, cells, count, labels);
    pixel_forget_joins(labeller, joins);
  }
}

void pixel_flatten_joins(pixel_labeller *labeller) {
  const uint32_t *joined = labeller->joined;
  uint32_t *parents = labeller->parents;
  /* A label's parent is a root, or was joined later. */
  for (size_t i = labeller->joins; i-- > 0;) parents[joined[i]] = parents[parents[joined[i]]];
}

void pixel_forget_joins(pixel_labeller *labeller, uint32_t kept) {
  const uint32_t *joined = labeller->joined;
  for (size_t i = kept, end = labeller->joins; i < end; i++)
    labeller->parents[joined[i]] = joined[i];
  labeller->joins = kept;
}
