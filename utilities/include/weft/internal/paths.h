#ifndef WEFT_INTERNAL_PATHS_H
#define WEFT_INTERNAL_PATHS_H

#include <weft/status.h>

/* Fails with WEFT_ERROR_CONFIG if the file's folder is missing or cannot be written. */
weft_status weft_check_folder_of(const char *file);

#endif
