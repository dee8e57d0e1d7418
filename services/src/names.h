/* The names of a job's activities, such as "unpack" and "upload source", made once. */
#ifndef WEFT_SERVICES_NAMES_H
#define WEFT_SERVICES_NAMES_H

#include <weft/service.h>

typedef struct activity_names {
  uint32_t count;
  char **texts;
} activity_names;

/* As UTF-8, or as JSON strings. Give the names to activity_names_free() even if this fails. */
weft_status activity_names_make(weft_context *ctx, bool json, activity_names *names);
void activity_names_free(activity_names *names);

const char *activity_names_get(const activity_names *names, const weft_signal *signal);

#endif
