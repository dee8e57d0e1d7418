#include "reference.h"

#include <stdlib.h>
#include <string.h>

static uint32_t u32_at(const uint8_t *file, size_t byte) {
  uint32_t value;
  memcpy(&value, file + byte, 4);
  return value;
}

static float f32_at(const uint8_t *file, size_t byte) {
  float value;
  memcpy(&value, file + byte, 4);
  return value;
}

static int bits(uint64_t word, int high, int low) {
  return (int)(word >> low & ((UINT64_C(1) << (high - low + 1)) - 1));
}

typedef struct chip {
  bool cabled, masked;
  uint32_t id;
  int number, module;
} chip;

static chip look_up(const uint8_t *map, int fed, int link, int roc) {
  const chip none = {.module = 65535};
  if (fed < 1200 || fed > 1349 || link < 1 || link > 48 || roc < 1 || roc > 8) return none;
  const size_t entry = (fed - 1200) * 384 + (link - 1) * 8 + roc, array = 57600;
  if (entry >= array) return none;
  const uint32_t id = u32_at(map, 4 * (3 * array + entry));
  if (id == 0 || id == 9999 || id == 65534) return none;
  const bool masked =
      map[24 * array + entry] || (entry < u32_at(map, 1440128) && map[1440132 + entry]);
  return (chip){true, masked, id, (int)u32_at(map, 4 * (4 * array + entry)),
                (int)u32_at(map, 4 * (5 * array + entry))};
}

static bool is_pixel_fed(const uint8_t *map, int fed) {
  for (int link = 1; link <= 48; link++)
    for (int roc = 1; roc <= 8; roc++)
      if (look_up(map, fed, link, roc).cabled) return true;
  return false;
}

typedef struct unpacking {
  const uint8_t *map;
  pixel_digis_out *digis;
  pixel_errors_out *errors;
  uint32_t digi_count, error_count;
  int fed;
} unpacking;

static void add_error(unpacking *self, int code, int module, uint64_t word) {
  const uint32_t at = self->error_count++;
  self->errors->fed[at] = (uint16_t)self->fed;
  self->errors->code[at] = (uint8_t)code;
  self->errors->module[at] = (uint16_t)module;
  self->errors->word[at] = word;
}

static void unpack_pixel(unpacking *self, chip own, uint32_t word) {
  const bool barrel = bits(own.id, 27, 25) == 1, layer1 = barrel && bits(own.id, 23, 20) == 1;
  const int dcol = bits(word, 20, 16), pxid = bits(word, 15, 8), k = own.number;
  const int c = layer1 ? bits(word, 20, 15) : 2 * dcol + pxid % 2;
  const int r = layer1 ? bits(word, 14, 8) : 80 - pxid / 2;
  if (r < 0 || r >= 80 || c >= 52) {
    add_error(self, 37, own.module, word);
    return;
  }
  int row, col;
  if (layer1 || (barrel && bits(own.id, 11, 2) >= 5)) {
    row = k < 8 ? 159 - r : r;
    col = k < 8 ? 52 * k + c : 52 * (16 - k) - 1 - c;
  } else {
    row = k < 8 ? r : 159 - r;
    col = k < 8 ? 52 * (8 - k) - 1 - c : 52 * (k - 8) + c;
  }
  const uint32_t at = self->digi_count++;
  self->digis->module[at] = (uint16_t)own.module;
  self->digis->row[at] = (uint8_t)row;
  self->digis->col[at] = (uint16_t)col;
  self->digis->adc[at] = (uint8_t)bits(word, 7, 0);
}

static void unpack_word(unpacking *self, uint32_t word) {
  const int link = bits(word, 31, 26), roc = bits(word, 25, 21);
  const chip first = look_up(self->map, self->fed, link, 1);
  const chip own = look_up(self->map, self->fed, link, roc);
  if (word == 0 || roc == 26 || roc == 27) return;
  if (roc == 25) {
    if (first.cabled) add_error(self, 25, first.module, word);
  } else if (roc == 28 || roc == 31) {
    add_error(self, roc, first.module, word);
  } else if (roc == 29) {
    if (bits(word, 20, 20)) add_error(self, 29, first.module, word);
  } else if (roc == 30) {
    if (bits(word, 11, 8) == 1) add_error(self, 40, first.module, word);
    if (bits(word, 11, 8) == 8) add_error(self, 30, first.module, word);
  } else if (!own.cabled) {
    add_error(self, 36, first.module, word);
  } else if (!own.masked) {
    unpack_pixel(self, own, word);
  }
}

static uint64_t u64_of(const uint32_t *words, int index) {
  return words[2 * index] + ((uint64_t)words[2 * index + 1] << 32);
}

/* Returns false if it runs out of words. */
static bool take_frame(unpacking *self, const uint32_t *words, int n, int *front, int *back) {
  for (bool more = true; more;) {
    if (*front == *back) return false;
    const uint64_t header = u64_of(words, (*front)++);
    const bool marked = bits(header, 63, 60) == 0x5;
    if (!marked || bits(header, 19, 8) != self->fed) add_error(self, 32, 65535, header);
    more = marked && bits(header, 3, 3);
  }
  for (bool more = true; more;) {
    if (*front == *back) return false;
    const uint64_t trailer = u64_of(words, --*back);
    const bool marked = bits(trailer, 63, 60) == 0xA;
    if (!marked || bits(trailer, 55, 32) != n) add_error(self, marked ? 34 : 33, 65535, trailer);
    more = marked && bits(trailer, 3, 3);
  }
  return true;
}

static void unpack_fragment(unpacking *self, const uint32_t *words, uint32_t length) {
  const uint32_t errors_before = self->error_count;
  int n = (int)length / 2, front = 0, back = n;
  if (length == 0) return;
  if (length % 2) {
    add_error(self, 34, 65535, words[length - 1]);
  } else if (bits(u64_of(words, n - 1), 2, 2)) {
    add_error(self, 39, 65535, u64_of(words, n - 1));
  } else if (!take_frame(self, words, n, &front, &back)) {
    self->error_count = errors_before;
    add_error(self, 34, 65535, u64_of(words, n - 1));
  } else {
    for (int i = 2 * front; i < 2 * back; i++) unpack_word(self, words[i]);
  }
}

void reference_unpack(const uint8_t *cabling_file, const raw_fragments *raw, pixel_digis_out *digis,
                      pixel_errors_out *errors) {
  unpacking self = {cabling_file, digis, errors};
  digis->offsets[0] = errors->offsets[0] = 0;
  for (uint32_t event = 0; event < raw->events; event++) {
    for (self.fed = 1200; self.fed <= 1349; self.fed++)
      for (uint32_t row = raw->offsets[event]; row < raw->offsets[event + 1]; row++)
        if (raw->fed[row] == self.fed && is_pixel_fed(cabling_file, self.fed))
          unpack_fragment(&self, raw->words.values + raw->words.start[row], raw->words.length[row]);
    digis->offsets[event + 1] = self.digi_count;
    errors->offsets[event + 1] = self.error_count;
  }
}

static uint16_t calibrate(const uint8_t *file, reference_settings settings, int module, int row,
                          int col, int adc) {
  enum { CONSTANTS = 8 + 2000 * 12, CODES = CONSTANTS + 44 };
  if (module >= 1856 || row >= 160 || col >= 416) return 0;
  const uint32_t begin = u32_at(file, 8 + 12 * module), end = u32_at(file, 12 + 12 * module);
  const uint8_t *codes = file + CODES + begin +
                         col * ((end - begin) / u32_at(file, 16 + 12 * module)) +
                         2 * (row / u32_at(file, CONSTANTS + 24));
  if (codes[1] == u32_at(file, CONSTANTS + 32) || codes[1] == u32_at(file, CONSTANTS + 36))
    return 0;
  const float gain = codes[0] * f32_at(file, CONSTANTS + 20) + f32_at(file, CONSTANTS + 8);
  const float ped = codes[1] * f32_at(file, CONSTANTS + 16) + f32_at(file, CONSTANTS);
  const float v = adc * gain - ped * gain;
  const float charge = v * settings.factor[module >= 96] + settings.offset[module >= 96];
  return charge < 100 ? 100 : charge > 65535 ? 65535 : (uint16_t)charge;
}

typedef struct pixel {
  int module, row, col;
  uint32_t digi;
  bool visited;
} pixel;

static int compare_pixels(const void *left, const void *right) {
  const pixel *a = left, *b = right;
  if (a->module != b->module) return a->module - b->module;
  return a->row != b->row ? a->row - b->row : a->col - b->col;
}

/* Lists the pixels that can be reached from `seed`, and returns their number. */
static uint32_t flood(pixel *sorted, uint32_t count, pixel seed, const uint16_t *charges,
                      pixel *list) {
  uint32_t size = 0;
  pixel *first = bsearch(&seed, sorted, count, sizeof seed, compare_pixels);
  if (!first || first->visited) return 0;
  first->visited = true;
  list[size++] = *first;
  for (uint32_t done = 0; done < size; done++)
    for (int i = 0; i < 9; i++) {
      const pixel key = {seed.module, list[done].row + i / 3 - 1, list[done].col + i % 3 - 1};
      pixel *found = bsearch(&key, sorted, count, sizeof key, compare_pixels);
      if (!found || found->visited || charges[found->digi] == 0) continue;
      found->visited = true;
      list[size++] = *found;
    }
  return size;
}

static bool keep_cluster(const pixel *list, uint32_t size, reference_settings settings,
                         const uint16_t *charges, pixel_clusters_out *clusters, uint32_t at) {
  uint64_t total = 0, x = 0, y = 0;
  for (uint32_t i = 0; i < size; i++) {
    const uint64_t q = charges[list[i].digi];
    total += q;
    x += q * (2 * list[i].row + 1);
    y += q * (2 * list[i].col + 1);
  }
  if (total < settings.threshold[list[0].module >= 96]) return false;
  clusters->module[at] = (uint16_t)list[0].module;
  clusters->size[at] = size;
  clusters->charge[at] = total > UINT32_MAX ? UINT32_MAX : (uint32_t)total;
  clusters->x[at] = (float)((double)x / (double)(2 * total));
  clusters->y[at] = (float)((double)y / (double)(2 * total));
  return true;
}

static pixel pixel_of(const pixel_digis *digis, uint32_t digi) {
  return (pixel){digis->module[digi], digis->row[digi], digis->col[digi], digi, false};
}

void reference_cluster(const uint8_t *gain_file, reference_settings settings,
                       const pixel_digis *digis, pixel_members_out *members,
                       pixel_clusters_out *clusters) {
  const size_t most = digis->offsets[digis->events] + 1;
  pixel *sorted = malloc(2 * most * sizeof *sorted), *list = sorted + most;
  if (!sorted) abort();
  clusters->offsets[0] = 0;
  for (uint32_t event = 0; event < digis->events; event++) {
    const uint32_t begin = digis->offsets[event], count = digis->offsets[event + 1] - begin;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
      const pixel p = sorted[i] = pixel_of(digis, begin + i);
      members->charge[p.digi] =
          calibrate(gain_file, settings, p.module, p.row, p.col, digis->adc[p.digi]);
      members->cluster[p.digi] = -1;
    }
    qsort(sorted, count, sizeof *sorted, compare_pixels);
    for (uint32_t i = 1; i < count; i++)
      if (compare_pixels(&sorted[i - 1], &sorted[i]) == 0)
        members->charge[sorted[i - 1].digi] = members->charge[sorted[i].digi] = 0;
    for (uint32_t digi = begin; digi < begin + count; digi++) {
      if (members->charge[digi] == 0) continue;
      const uint32_t size = flood(sorted, count, pixel_of(digis, digi), members->charge, list);
      const uint32_t at = clusters->offsets[event] + kept;
      if (size == 0 || !keep_cluster(list, size, settings, members->charge, clusters, at)) continue;
      for (uint32_t i = 0; i < size; i++) members->cluster[list[i].digi] = (int32_t)kept;
      kept++;
    }
    clusters->offsets[event + 1] = clusters->offsets[event] + kept;
  }
  free(sorted);
}
