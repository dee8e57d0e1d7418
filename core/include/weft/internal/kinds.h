/* Words for the kinds of modules and for the backends, for messages and help. */
#ifndef WEFT_INTERNAL_KINDS_H
#define WEFT_INTERNAL_KINDS_H

#include <weft/module.h>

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

#endif
