#include <weft/internal/arena.h>
