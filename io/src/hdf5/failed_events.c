/* The rules of an output with `events: failed`. */
#include "output.h"
#include "record.h"

weft_status output_check_failed_products(const hdf5_output *self) {
  static const char source[] = "source.";
  if (!self->keeps_events)
    return weft_fail(WEFT_ERROR_CONFIG, "`events: failed` needs `products`, such as [source.raw]");
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    if (product->role == WEFT_OF_EVENTS && strncmp(product->origin, source, strlen(source)) != 0)
      return weft_fail(WEFT_ERROR_CONFIG,
                       "`events: failed` cannot store %s: an event that failed has only the "
                       "source's products",
                       product->origin);
  }
  return WEFT_OK;
}

/* Only the settings tell an output of its filters. Those of a product are in the line of all. */
static weft_status refuse_filter(hdf5_output *self, const char *key) {
  const char *settings = self->record.settings, *label = self->record.output;
  const char *own = arena_print(&self->memory, "\noutputs.%s.%s:", label, key);
  const char *products = arena_print(&self->memory, "\noutputs.%s.products:", label);
  const char *of_product = arena_print(&self->memory, ", %s: ", key);
  WEFT_TRY(weft_allocated(own && products && of_product));
  const char *line = strstr(settings, products);
  const char *found = line ? strstr(line, of_product) : NULL;
  if (!strstr(settings, own) && !(found && found < strchrnul(line + 1, '\n'))) return WEFT_OK;
  return weft_fail(
      WEFT_ERROR_CONFIG,
      "`events: failed` cannot go with `%s`: no filter decides on an event that failed", key);
}

weft_status output_record_failed_events(hdf5_output *self) {
  WEFT_TRY(refuse_filter(self, "require"));
  WEFT_TRY(refuse_filter(self, "veto"));
  self->record.settings =
      arena_print(&self->memory, "%s" FAILED_EVENTS_SETTING, self->record.settings);
  return weft_allocated(self->record.settings);
}
