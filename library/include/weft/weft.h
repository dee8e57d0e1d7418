/* What a program includes to run jobs. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/job.h>

/* Such as "0.1.0". */
WEFT_API const char *weft_version(void);

/* Adds the sources, outputs, modules and services that come with Weft. */
WEFT_API weft_status weft_registry_add_builtins(weft_registry *registry);

#endif
