#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>

enum { LONGEST = 128 };

static int same(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two names, ignoring case. Swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
  unsigned char cost[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      int best = (int)(i + j);
      if (i && j) {
        best = WEFT_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = WEFT_MIN(best, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
      }
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
        best = WEFT_MIN(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (unsigned char)best;
    }
  }
  return cost[rows][columns];
}

void weft_nearest_offer(weft_nearest *nearest, const char *candidate) {
  size_t typed = strlen(nearest->name), length = strlen(candidate);
  if (typed > LONGEST || length > LONGEST) return;
  /* One letter from "cpu", but its opposite. */
  bool synonym = strcasecmp(nearest->name, "gpu") == 0 && strcmp(candidate, "cuda") == 0;
  size_t distance = synonym ? 0 : edit_distance(nearest->name, typed, candidate, length);
  if (distance > WEFT_MAX(typed, length) / 2) return;
  if (nearest->hint[0] && distance >= nearest->distance) return;
  nearest->distance = distance;
  snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", candidate);
}
