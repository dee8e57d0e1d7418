/* The layouts that Arrow's C interfaces fix: https://arrow.apache.org/docs/format/
 * Every library declares them under the same guards, so this header can stand beside any other. */
#ifndef WEFT_ARROW_ABI_H
#define WEFT_ARROW_ABI_H

#include <stdint.h>

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
  struct ArrowSchema **children, *dictionary;
  void (*release)(struct ArrowSchema *self);
  void *private_data;
};

struct ArrowArray {
  int64_t length, null_count, offset, n_buffers, n_children;
  const void **buffers;
  struct ArrowArray **children, *dictionary;
  void (*release)(struct ArrowArray *self);
  void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE
struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream *self, struct ArrowSchema *schema);
  int (*get_next)(struct ArrowArrayStream *self, struct ArrowArray *array);
  const char *(*get_last_error)(struct ArrowArrayStream *self);
  void (*release)(struct ArrowArrayStream *self);
  void *private_data;
};
#endif

/* Arrow has more kinds of device. For those, include its own header first. */
#ifndef ARROW_C_DEVICE_DATA_INTERFACE
#define ARROW_C_DEVICE_DATA_INTERFACE
#define ARROW_DEVICE_CPU 1
#define ARROW_DEVICE_CUDA 2
typedef int32_t ArrowDeviceType;

struct ArrowDeviceArray {
  struct ArrowArray array;
  int64_t device_id;
  ArrowDeviceType device_type;
  void *sync_event;
  int64_t reserved[3];
};
#endif

#ifndef ARROW_C_DEVICE_STREAM_INTERFACE
#define ARROW_C_DEVICE_STREAM_INTERFACE
struct ArrowDeviceArrayStream {
  ArrowDeviceType device_type;
  int (*get_schema)(struct ArrowDeviceArrayStream *self, struct ArrowSchema *schema);
  int (*get_next)(struct ArrowDeviceArrayStream *self, struct ArrowDeviceArray *array);
  const char *(*get_last_error)(struct ArrowDeviceArrayStream *self);
  void (*release)(struct ArrowDeviceArrayStream *self);
  void *private_data;
};
#endif

#endif
