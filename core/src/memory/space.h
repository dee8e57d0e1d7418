/* A memory space is a kind of memory, with the backend that works in it. */
#ifndef WEFT_CORE_SPACE_H
#define WEFT_CORE_SPACE_H

#include <weft/status.h>

/* In the order of WEFT_BACKENDS and of the WEFT_ON_ flags. */
typedef enum memory_space { SPACE_HOST, SPACE_SIM, SPACE_CUDA, SPACE_COUNT } memory_space;

/* Such as "cpu". */
const char *space_backend(memory_space space);

/* The reverse. An unknown name is WEFT_ERROR_CONFIG. */
weft_status space_of_backend(const char *backend, memory_space *space);

#endif
