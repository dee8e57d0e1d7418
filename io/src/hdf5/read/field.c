/* From HDF5's types to Weft's. */
#include "field.h"

/* Whether it lies in the file as it does in memory, with no pointer to more. */
static bool is_self_contained(hid_t type) {
  const H5T_class_t class = H5Tget_class(type);
  if (class == H5T_VLEN || class == H5T_REFERENCE || H5Tis_variable_str(type) > 0) return false;
  const int parts = class == H5T_COMPOUND ? H5Tget_nmembers(type) : class == H5T_ARRAY;
  bool contained = true;
  for (int i = 0; i < parts && contained; i++) {
    hid_t part = class == H5T_ARRAY ? H5Tget_super(type) : H5Tget_member_type(type, (unsigned)i);
    contained = part >= 0 && is_self_contained(part);
    h5_close(&part);
  }
  return contained;
}

/* As h5py stores a bool. */
static bool is_false_and_true(hid_t type) {
  uint64_t no = 0, yes = 0;
  return H5Tget_class(type) == H5T_ENUM && H5Tget_nmembers(type) == 2 &&
         H5Tget_size(type) <= sizeof no && H5Tenum_valueof(type, "FALSE", &no) >= 0 &&
         H5Tenum_valueof(type, "TRUE", &yes) >= 0 && no == 0;
}

/* The smallest type that holds all its values. */
static weft_status describe_number(hid_t type, weft_type *found) {
  const H5T_class_t class = H5Tget_class(type);
  weft_type last = WEFT_U64;
  *found = WEFT_U8;
  if (class == H5T_FLOAT) {
    *found = WEFT_F32;
    last = WEFT_F64;
  } else if (class == H5T_INTEGER && H5Tget_sign(type) != H5T_SGN_NONE) {
    *found = WEFT_I8;
    last = WEFT_I64;
  } else if (class == H5T_VLEN) {
    return weft_fail(WEFT_ERROR_DATA, "it holds HDF5's sequences of variable length");
  } else if (class != H5T_INTEGER && class != H5T_BITFIELD) {
    return weft_fail(WEFT_ERROR_DATA, "it does not hold integers, floats, doubles or texts");
  }
  for (; weft_type_size(*found) < H5Tget_size(type); ++*found)
    if (*found == last) return weft_fail(WEFT_ERROR_DATA, "its numbers have more than 64 bits");
  return WEFT_OK;
}

/* Whether the type is `native` but for the order of its bytes. PyTables' bools are bit fields. */
static bool is_plain_number(h5_scope *scope, hid_t type, hid_t native) {
  const H5T_order_t order = H5Tget_order(type);
  if (H5Tget_class(type) == H5T_BITFIELD) return H5Tget_size(type) == H5Tget_size(native);
  hid_t ordered = h5_own(scope, H5Tcopy(native));
  return (order == H5T_ORDER_LE || order == H5T_ORDER_BE) && H5Tset_order(ordered, order) >= 0 &&
         H5Tequal(type, ordered) > 0;
}

/* Describes one number or text. Returns the type for HDF5 to convert it to, should that be needed,
 * and says whether it is. */
static hid_t describe_item(h5_scope *scope, hid_t item, uint32_t max_text, field *self,
                           bool *plain) {
  weft_column *value = &self->value;
  if (H5Tget_class(item) == H5T_STRING) {
    const bool varies = H5Tis_variable_str(item) > 0;
    const uint32_t stored = varies ? DEFAULT_MAX_TEXT : (uint32_t)H5Tget_size(item);
    value->text = max_text ? max_text : stored;
    self->stored_text = varies ? value->text + 1 : stored; /* so that a longer one shows */
    *plain = !varies && H5Tget_strpad(item) != H5T_STR_SPACEPAD;
    hid_t padded = h5_own(scope, H5Tcopy(item));
    if (!varies) h5_ok(scope, H5Tset_strpad(padded, H5T_STR_NULLPAD));
    return padded;
  }
  hid_t number = H5Tget_class(item) == H5T_ENUM ? h5_own(scope, H5Tget_super(item)) : item;
  if (!h5_try(scope, describe_number(number, &value->type))) return H5I_INVALID_HID;
  *plain = is_plain_number(scope, number, h5_type(value->type));
  self->swapped = *plain && H5Tget_order(number) != H5Tget_order(H5T_NATIVE_INT);
  value->boolean = is_false_and_true(item);
  if (value->boolean) {
    *plain &= H5Tget_size(item) == 1;
    value->type = WEFT_U8;
  }
  if (H5Tget_class(item) == H5T_BITFIELD && *plain) return item; /* which HDF5 cannot convert */
  return h5_type(value->type);
}

/* Has HDF5 pick this member alone, as items of that type. */
static void convert(h5_scope *scope, field *self, hid_t type, int rank, const hsize_t *sizes,
                    const member_path *path) {
  const bool varies = H5Tis_variable_str(type) > 0;
  const size_t items = weft_value_items(&self->value) / self->in->row_elements;
  self->swapped &= H5Tget_class(type) == H5T_BITFIELD;
  if (rank > 0) type = h5_own(scope, H5Tarray_create2(type, (unsigned)rank, sizes));
  for (unsigned d = path->depth; d-- > 0 && scope->status == WEFT_OK;) {
    hid_t outer = h5_own(scope, H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
    h5_ok(scope, H5Tinsert(outer, path->names[d], 0, type));
    type = outer;
  }
  if (scope->status == WEFT_OK &&
      h5_try(scope, dataset_convert(self->in, type, varies ? (uint32_t)items : 0, self->stored_text,
                                    &self->in)))
    self->size = self->in->element_size;
  self->offset = 0;
}

static void describe(h5_scope *scope, h5_object found, uint32_t max_text, field *self) {
  member_path path;
  hid_t type = object_type(scope, found, &path), item = type;
  if (scope->status != WEFT_OK) return;
  self->offset = path.offset;
  self->size = H5Tget_size(type);

  /* The dataset's further axes, then those of an array type. */
  hsize_t sizes[2 * H5S_MAX_RANK];
  const int axes = found.in->rank - 1;
  int array_rank = 0;
  memcpy(sizes, found.in->sizes + 1, (size_t)axes * sizeof *sizes);
  if (H5Tget_class(type) == H5T_ARRAY) {
    h5_ok(scope, array_rank = H5Tget_array_dims2(type, sizes + axes));
    item = h5_own(scope, H5Tget_super(type));
  }
  bool plain = false;
  hid_t converted =
      scope->status == WEFT_OK ? describe_item(scope, item, max_text, self, &plain) : 0;
  if (scope->status != WEFT_OK ||
      !h5_try(scope, values_describe_shape(sizes, axes + array_rank, &found.in->file->memory,
                                           &self->value)))
    return;
  if (!plain || (path.depth > 0 && !is_self_contained(found.in->type)))
    convert(scope, self, converted, array_rank, sizes + axes, &path);
  else if (self->offset + self->size > found.in->element_size)
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "its field lies beyond the end of its record"));
}

weft_status field_open(hdf5_file *file, const char *reference, uint32_t max_text, field *self) {
  h5_object found;
  WEFT_TRY(object_find(file, reference, &found));
  if (!found.in) return weft_fail(WEFT_ERROR_DATA, "%s: it is a group, not a dataset", reference);
  if (found.in->rank == 0)
    return weft_fail(WEFT_ERROR_DATA, "%s: it is a single value, not an array", reference);
  *self = (field){reference, found.in, found.in->rows, {.name = strrchr(reference, '/') + 1}};
  h5_scope scope;
  h5_enter(&scope);
  describe(&scope, found, max_text, self);
  return weft_explain(h5_leave(&scope), "%s", reference);
}

weft_status field_open_integers(hdf5_file *file, const char *reference, field *self) {
  WEFT_TRY(field_open(file, reference, 0, self));
  const weft_column *value = &self->value;
  if (weft_type_is_float(value->type) || value->text || weft_value_items(value) != 1)
    return weft_fail(WEFT_ERROR_DATA, "%s: it holds %s, and must hold an integer in each row",
                     reference, weft_value_type(value).text);
  return dataset_prepare(self->in);
}
