/* Compiling an expression ends at its first mistake, however deep it has got. All that it has made
 * is in one arena, so it can just jump back to where it began. */
#ifndef WEFT_EXPRESSIONS_REFUSAL_H
#define WEFT_EXPRESSIONS_REFUSAL_H

#include <setjmp.h>
#include <weft/fields.h>
#include <weft/internal/arena.h>

typedef struct workshop {
  arena memory;
  jmp_buf *escape;
  weft_status status;
} workshop;

/* The text of an expression, and where it was written. */
typedef struct source_text {
  const char *key, *location, *text;
} source_text;

/* Calls `work`, and returns the status that it was refused with, if any. */
weft_status workshop_run(workshop *self, void (*work)(void *data), void *data);

/* Leaves with the thread's message, unless all is well. */
void require_ok(workshop *self, weft_status status);

/* The message gets the key and its line, the text, and a mark under the byte at `mark`. */
_Noreturn void refuse_at(workshop *self, const source_text *in, size_t mark, const char *format,
                         ...) WEFT_PRINTF(4);
_Noreturn void refuse(workshop *self, const char *format, ...) WEFT_PRINTF(2);

/* Zeroed, and never null. */
void *allocate(workshop *self, size_t count, size_t size);
#define NEW(shop, type, count) ((type *)allocate(shop, count, sizeof(type)))
const char *print(workshop *self, const char *format, ...) WEFT_PRINTF(2);

/* Gives an array, which has `count` items and came from here or is null, room for one more. */
void *grown(workshop *self, void *items, size_t count, size_t size);
#define APPEND(shop, items, count)                                                                 \
  ((items) = grown(shop, items, count, sizeof *(items)), &(items)[(count)++])

#endif
