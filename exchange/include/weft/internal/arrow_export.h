/* Tables as Arrow's arrays. They share the tables' memory wherever the two layouts agree. */
#ifndef WEFT_INTERNAL_ARROW_EXPORT_H
#define WEFT_INTERNAL_ARROW_EXPORT_H

#include <weft/arrow/abi.h>
#include <weft/schema.h>
#include <weft/status.h>

/* In each, an entry is an event; or a row, if the table has no events. */
typedef enum weft_arrow_form {
  WEFT_AS_ENTRIES, /* one table: a list of records, or a record */
  WEFT_AS_RECORDS  /* a record with a list or a value for each column of the first table, and the
                    * entries of any others */
} weft_arrow_form;

typedef struct weft_arrow_export {
  weft_arrow_form form;
  uint32_t count;
  const weft_table *tables; /* a capacity is the number of rows */
  const char *const *names;
  bool in_place; /* the tables are not read, so they may be on a device. Some types then differ. */
  /* Called once, on any thread, when the memory is no longer shared; also after a failure. */
  void (*release)(void *owner);
  void *owner;
} weft_arrow_export;

WEFT_API weft_status weft_export_tables(const weft_arrow_export *what, struct ArrowSchema *schema,
                                        struct ArrowArray *array);

#endif
