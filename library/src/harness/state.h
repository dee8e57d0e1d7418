#ifndef WEFT_HARNESS_STATE_H
#define WEFT_HARNESS_STATE_H

#include <weft/harness.h>

/* The table at one field of the module. An input borrows its arrays, and an output owns them. */
typedef struct harness_table {
  const weft_field *field;
  weft_table table; /* has no columns while there is none */
  weft_port *port;  /* that publishes an input */
} harness_table;

struct weft_harness {
  const weft_module_type *type;
  weft_module_type source, conditions, keeper;
  weft_registry *registry;
  weft_config *config;
  bool events_given;
  uint32_t events;
  const weft_event_id *ids;
  uint32_t table_count;
  harness_table *tables; /* one per field */
};

/* The modules around the one under test. Their `data` is the harness. */
extern const weft_module_type harness_source_type, harness_conditions_type, harness_keeper_type;

/* Null if the module has no such field. */
harness_table *harness_find(const weft_harness *harness, const char *name);

#endif
