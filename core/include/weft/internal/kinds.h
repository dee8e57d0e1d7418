/* The kinds of modules, fields and backends, for checks, messages and help. */
#ifndef WEFT_INTERNAL_KINDS_H
#define WEFT_INTERNAL_KINDS_H

#include <weft/registry.h>

/* In the order of the WEFT_ON_ flags. */
#define WEFT_BACKENDS(X) X("cpu") X("sim") X("cuda")

#define WEFT_AS_ITEM_(name) name,
#define WEFT_AS_CHOICE_(name) "|" name
#define WEFT_BACKEND_NAMES WEFT_BACKENDS(WEFT_AS_ITEM_) /* for an array's initializer */
#define WEFT_BACKEND_CHOICES "auto" WEFT_BACKENDS(WEFT_AS_CHOICE_)

/* Such as "producer". */
WEFT_API const char *weft_kind_name(weft_kind kind);

/* Where a configuration lists such modules, such as "modules". */
WEFT_API const char *weft_kind_section(weft_kind kind);

/* Whether the field's member is a weft_port *. */
static inline bool weft_field_is_port(const weft_field *field) {
  return field->kind == WEFT_FIELD_INPUT || field->kind == WEFT_FIELD_OUTPUT ||
         field->kind == WEFT_FIELD_ACCUMULATOR;
}

/* Whether a configuration gives the field a value. */
static inline bool weft_field_is_settable(const weft_field *field) {
  return field->kind != WEFT_FIELD_OUTPUT && field->kind != WEFT_FIELD_ACCUMULATOR;
}

/* An open limit is infinite. */
typedef struct weft_range {
  double min, max;
} weft_range;

WEFT_API weft_range weft_field_range(const weft_field *field);

/* Like weft_registry_add(), but any other type of that name wins, whichever is added first. */
WEFT_API weft_status weft_registry_add_builtin(weft_registry *registry,
                                               const weft_module_type *type);

/* Takes back weft_registry_add(). Does nothing if the registry lacks the type. */
WEFT_API void weft_registry_remove(weft_registry *registry, const weft_module_type *type);

#endif
