#include "batch/kernel_failures.h"

struct reason {
  const struct reason *previous;
  uint32_t number;
  const char *text;
};

static size_t bytes_of(const attempt *within) {
  return attempt_events(within) * sizeof(uint32_t);
}

static weft_status begin(attempt *within, step *part) {
  const node *module = part->module;
  scoped_allocator own = attempt_allocator(within, module->space, module);
  scoped_allocator host = attempt_allocator(within, SPACE_HOST, module);
  kernel_failures *self;
  WEFT_TRY(ARENA_NEW(&within->memory.notes, self, 1));
  WEFT_TRY(scope_allocate(&own, bytes_of(within), &self->by_event));
  self->on_host = self->by_event;
  if (module->space != SPACE_HOST)
    WEFT_TRY(scope_allocate(&host, bytes_of(within), &self->on_host));
  WEFT_TRY(weft_fill(part->stream->stream, self->by_event, 0xFF, bytes_of(within)));
  part->failures = self;
  return WEFT_OK;
}

weft_status kernel_failures_add_reason(attempt *within, step *part, const char *text,
                                       uint32_t *number) {
  if (!part->failures) WEFT_TRY(begin(within, part));
  struct reason *added;
  WEFT_TRY(ARENA_NEW(&within->memory.notes, added, 1));
  WEFT_TRY(weft_allocated(added->text = arena_print(&within->memory.notes, "%s", text)));
  added->previous = part->failures->last_reason;
  *number = added->number = added->previous ? added->previous->number + 1 : 0;
  part->failures->last_reason = added;
  return WEFT_OK;
}

weft_status kernel_failures_fetch(attempt *within, step *part) {
  kernel_failures *self = part->failures;
  if (!self) return WEFT_OK;
  self->fetching = true;
  if (self->on_host == self->by_event) return WEFT_OK;
  return weft_copy_to_host(part->stream->stream, self->on_host, self->by_event, bytes_of(within));
}

/* `each_event` makes a reason for each event in turn, so going backwards finds each at once. */
void kernel_failures_collect(attempt *within, step *part) {
  kernel_failures *self = part->failures;
  const struct reason *found = self->last_reason;
  self->fetching = false;
  for (uint32_t e = attempt_events(within); e--;) {
    uint32_t number = self->on_host[e];
    if (number == UINT32_MAX) continue;
    if (number > found->number) found = self->last_reason;
    while (found->number > number) found = found->previous;
    batch_fail_event(within->batch, within->begin + e, part->module, found->text);
  }
}
