/* The tests define COLUMNS, each with a mistake. */
#include <weft/table.h>

WEFT_TABLE(wrong, COLUMNS);
