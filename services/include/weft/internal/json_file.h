#ifndef WEFT_INTERNAL_JSON_FILE_H
#define WEFT_INTERNAL_JSON_FILE_H

#include <stdio.h>
#include <weft/status.h>

/* Opens a report or trace for writing; the caller closes it. An earlier one is replaced, but a file
 * that is not JSON is refused, so that a slip on the command line destroys no data.
 * `*file` is null, and that is no failure, if another job has the file open. */
WEFT_API weft_status weft_json_file_open(const char *path, FILE **file);

/* Finds the same mistakes, but leaves the file alone. */
WEFT_API weft_status weft_json_file_check(const char *path);

#endif
