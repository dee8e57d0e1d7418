#include <weft/internal/io_types.h>

extern const weft_module_type discard_type;
extern const weft_module_type hdf5_output_type;
extern const weft_module_type hdf5_source_type;
extern const weft_module_type raw_file_type;
extern const weft_module_type table_type;

const weft_module_type *const weft_io_types[] = {
    &discard_type, &hdf5_output_type, &hdf5_source_type, &raw_file_type, &table_type, NULL,
};
