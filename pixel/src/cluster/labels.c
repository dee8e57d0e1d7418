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

/* Joins the labels around a cell, and returns the mark of their root. */
static uint32_t join_around(const uint32_t *cell, uint32_t *parents, uint32_t first) {
  static const int steps[] = {-STRIDE - 1, -STRIDE,    -STRIDE + 1, -1,
                              1,           STRIDE - 1, STRIDE,      STRIDE + 1};
  uint32_t marks[8], count = 0;
  for (int i = 0; i < 8; i++) {
    marks[count] = cell[steps[i]];
    count += marks[count] != 0;
  }
  uint32_t root = find_root(parents, first + (marks[0] & 0xFFFF));
  for (uint32_t i = 1; i < count; i++) {
    const uint32_t other = find_root(parents, first + (marks[i] & 0xFFFF));
    const uint32_t early = other < root ? other : root;
    root = parents[root] = parents[other] = early;
  }
  return mark_of(root - first);
}

/* Gives up, and returns false, at a cell that is drawn already. */
static bool draw(pixel_labeller *self, const uint32_t *cells, size_t count, uint32_t *labels) {
  uint32_t *image = self->image, unused = mark_of(0);
  const uint32_t first = self->count;
  for (size_t i = 0; i < count; i++) {
    const uint32_t *later = &image[cells[i + PIXEL_CELLS_AHEAD]];
    __builtin_prefetch(later - STRIDE);
    __builtin_prefetch(later);
    __builtin_prefetch(later + STRIDE);
    uint32_t *cell = &image[cells[i]];
    if (cells[i] == PIXEL_NO_CELL) {
      labels[i] = 0;
      continue;
    }
    if (*cell) return false;
    uint32_t mark = cell[STRIDE - 1] | cell[STRIDE] | cell[STRIDE + 1] | cell[-STRIDE - 1] |
                    cell[-STRIDE] | cell[-STRIDE + 1] | cell[-1] | cell[1];
    if (mark & mark >> 16) mark = join_around(cell, self->parents, first);
    /* Arithmetic, as no processor could predict this branch. */
    const uint32_t if_alone = -(uint32_t)(mark == 0);
    *cell = mark |= unused & if_alone;
    unused += (mark_of(1) - mark_of(0)) & if_alone;
    labels[i] = first + (mark & 0xFFFF);
  }
  self->count += unused & 0xFFFF;
  return true;
}

static void erase(uint32_t *image, const uint32_t *cells, size_t count) {
  for (size_t i = 0; i < count; i++) image[cells[i]] = 0;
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
  for (bool repeats = false;; repeats = true) {
    const bool drawn = draw(labeller, cells, count, labels);
    erase(labeller->image, cells, count);
    if (drawn) return repeats;
    remove_repeats(labeller->image, cells, count, labels);
    for (uint32_t label = labeller->count; label < labeller->count + count; label++)
      labeller->parents[label] = label;
  }
}
