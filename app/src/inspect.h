/* The views of `weft inspect`. Each prints text, or JSON. */
#ifndef WEFT_APP_INSPECT_H
#define WEFT_APP_INSPECT_H

#include <jansson.h>
#include <weft/internal/stored.h>

weft_status inspect_file(weft_store *store, bool json);

/* `which` is an event's number, or RUN:LUMI:EVENT. */
weft_status inspect_event(weft_store *store, const char *which, bool json);

weft_status inspect_histogram(weft_store *store, const char *name, bool json);

/* A histogram with its axes and no contents, for inspect_file(). */
void histogram_print_brief(const weft_result *histogram);
json_t *histogram_json_brief(const weft_result *histogram);

weft_status inspect_foreign(const char *path, bool json);

#endif
