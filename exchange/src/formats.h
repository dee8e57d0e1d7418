/* What the import and the export must agree on. */
#ifndef WEFT_EXCHANGE_FORMATS_H
#define WEFT_EXCHANGE_FORMATS_H

/* Arrow's letter for each weft_type. */
#define NUMBER_FORMATS "CSILcsilfg"

/* Keys of a field's metadata. Arrow's bools are bits, unless they are this extension of int8. */
#define UNIT_KEY "unit"
#define EXTENSION_KEY "ARROW:extension:name"
#define BOOL8_EXTENSION "arrow.bool8"

#endif
