/* How the commands write text, sizes and JSON. */
#ifndef WEFT_APP_FORMAT_H
#define WEFT_APP_FORMAT_H

#include <jansson.h>
#include <stdio.h>
#include <weft/schema.h>
#include <weft/service.h>
#include <weft/status.h>

/* A value to pass straight to printf: `format_bytes(n).text`. */
typedef struct formatted {
  char text[32];
} formatted;

/* Such as "1.5 MiB". */
formatted format_bytes(double bytes);

/* A whole number, such as "1,234,567". */
formatted format_count(double count);

/* What to print after a module that Weft added to the job, to say what it is; "" for the others. */
const char *format_added_module(const weft_module_view *module);

/* A JSON string of any bytes, and JSON's null for null. */
json_t *format_json_text(const char *text);

/* A JSON list with each column's name, type and unit. Accepts null. */
json_t *format_json_columns(const weft_schema *schema);

/* Writes the value and a newline, and releases it. A null value is a lack of memory. */
weft_status format_json(FILE *to, json_t *value);

/* Prints a line that may hold text from a file, escaped for a terminal, and a newline. */
void format_line(FILE *to, const char *format, ...) WEFT_PRINTF(2);

#endif
