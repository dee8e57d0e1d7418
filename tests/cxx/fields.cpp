#include "every_field.h"

const weft_field *fields_from_cxx() {
  static const weft_field fields[] = {
    EVERY_FIELD,
#if defined(MISTAKE_PARAM)
    WEFT_PARAM(every, products, "no parameter"),
#elif defined(MISTAKE_PORT)
    WEFT_INPUT(every, any, counts, WEFT_ROWS, "no port of that table"),
#endif
    {0},
  };
  return fields;
}
