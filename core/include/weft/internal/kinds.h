/* Words for the kinds of modules and fields, for messages and help. */
#ifndef WEFT_INTERNAL_KINDS_H
#define WEFT_INTERNAL_KINDS_H

#include <weft/module.h>

/* Such as "producer". */
WEFT_API const char *weft_kind_name(weft_kind kind);

/* Where a configuration lists such modules, such as "modules". */
WEFT_API const char *weft_kind_section(weft_kind kind);

#endif
