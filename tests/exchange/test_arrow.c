/* Arrow's streams from C. tests/python checks every kind of column against pyarrow. */
#include "trial.h"

#include <errno.h>
#include <weft/arrow.h>
#include <weft/stream.h>

/* The input has PIECES arrays with the same EVENTS events. Event e has e % 3 hits, whose x count
 * up.
 */
enum { PIECES = 4, EVENTS = 30, HITS = 30, LIST_FIELD = 3 };
static int32_t offsets[EVENTS + 1];
static float xs[HITS];
static int pieces_made, fail_at;
static _Atomic int pieces_released;

static void release_schema(struct ArrowSchema *self) {
  self->release = NULL;
}

static int get_schema(struct ArrowArrayStream *self WEFT_UNUSED, struct ArrowSchema *schema) {
  static struct ArrowSchema x = {"f", "x"}, *members[] = {&x};
  static struct ArrowSchema hit = {"+s", "", .n_children = 1, .children = members},
                            *items[] = {&hit};
  static struct ArrowSchema hits = {"+l", "hits", .n_children = 1, .children = items},
                            *fields[] = {&hits};
  *schema =
      (struct ArrowSchema){"+s", .n_children = 1, .children = fields, .release = release_schema};
  return 0;
}

static void release_piece(struct ArrowArray *self) {
  self->release = NULL;
  pieces_released++;
}

static int get_next(struct ArrowArrayStream *self WEFT_UNUSED, struct ArrowArray *array) {
  static const void *none[] = {NULL}, *of_x[] = {NULL, xs}, *of_hits[] = {NULL, offsets};
  static struct ArrowArray x = {HITS, .n_buffers = 2, .buffers = of_x}, *members[] = {&x};
  static struct ArrowArray hit = {HITS, 0, 0, 1, 1, none, members}, *items[] = {&hit};
  static struct ArrowArray hits = {EVENTS, 0, 0, 2, 1, of_hits, items}, *fields[] = {&hits};
  if (pieces_made == fail_at) return EIO;
  *array = (struct ArrowArray){EVENTS, 0, 0, 1, 1, none, fields};
  if (pieces_made < PIECES) array->release = release_piece;
  pieces_made += pieces_made < PIECES;
  return 0;
}

static const char *get_last_error(struct ArrowArrayStream *self WEFT_UNUSED) {
  return "the tape broke";
}

static void release_stream(struct ArrowArrayStream *self) {
  self->release = NULL;
}

static trial *job_with(const char *type, weft_arrow **arrow) {
  for (int e = 0; e < EVENTS; e++) offsets[e + 1] = offsets[e] + e % 3;
  for (int h = 0; h < HITS; h++) xs[h] = (float)h;
  pieces_made = 0;
  pieces_released = 0;
  fail_at = -1;
  trial *t = trial_create("{options: {batch: 10, slots: 2}, source: {type: arrow_in}, modules: {"
                          "some: {type: cut, where: len(hits) > 0},"
                          "twice: {type: select, from: hits, columns: {y: 2 * x, big: x > 9}},"
                          "out: {products: [twice], require: some}}}",
                          NULL);
  trial_set(t, "modules.out.type", "%s", type);
  struct ArrowArrayStream events = {get_schema, get_next, get_last_error, release_stream};
  assert_ok(weft_arrow_create(t->registry, &events, arrow));
  assert_null(events.release);
  assert_ok(trial_check(t));
  return t;
}

static void end(trial *t, weft_arrow *arrow) {
  trial_destroy(t);
  weft_arrow_destroy(arrow);
  assert_int_equal(pieces_released, pieces_made);
}

static const struct ArrowArray *column_of(const struct ArrowArray *batch, int column) {
  return batch->children[LIST_FIELD]->children[0]->children[column];
}

static void batches_come_in_order_and_outlive_the_job(void **state WEFT_UNUSED) {
  weft_arrow *arrow;
  trial *t = job_with("arrow_out", &arrow);
  struct ArrowArrayStream stream;
  assert_ok(weft_arrow_run(arrow, t->job, &stream));
  struct ArrowSchema schema;
  assert_int_equal(stream.get_schema(&stream, &schema), 0);
  struct ArrowArray batches[3 * PIECES + 1];
  for (int b = 0; b <= 3 * PIECES; b++) assert_int_equal(stream.get_next(&stream, &batches[b]), 0);
  assert_null(batches[3 * PIECES].release);
  stream.release(&stream);
  assert_int_equal(weft_job_report(t->job)->events_read, PIECES * EVENTS);
  end(t, arrow);

  assert_string_equal(schema.children[2]->name, "event");
  assert_string_equal(schema.children[LIST_FIELD]->name, "twice");
  assert_string_equal(schema.children[LIST_FIELD]->children[0]->children[2]->format, "b");
  schema.release(&schema);
  uint64_t number = 0, hit = 0;
  for (struct ArrowArray *batch = batches; batch->release; batch++) {
    const uint64_t *numbers = batch->children[2]->buffers[1];
    const int32_t *rows = batch->children[LIST_FIELD]->buffers[1];
    for (int e = 0; e < batch->length; e++) {
      number += 1 + (number % 3 == 0);
      assert_int_equal(numbers[e], number);
      assert_int_equal(rows[e + 1] - rows[e], (number - 1) % 3);
    }
    /* A child that is moved out stays valid without its parent. */
    struct ArrowArray *place = batch->children[LIST_FIELD]->children[0]->children[1], x = *place;
    place->release = NULL;
    batch->release(batch);
    for (int r = 0; r < x.length; r++)
      assert_true(((const double *)x.buffers[1])[r] == (double)(2 * (hit++ % HITS)));
    x.release(&x);
  }
  assert_int_equal(hit, PIECES * HITS);
}

static void tables_stay_on_the_device(void **state WEFT_UNUSED) {
  weft_arrow *arrow;
  trial *t = job_with("arrow_device_out", &arrow);
  assert_fails(weft_arrow_run(arrow, t->job, &(struct ArrowArrayStream){0}), WEFT_ERROR_MISUSE,
               "`arrow_out`");
  struct ArrowDeviceArrayStream stream;
  struct ArrowDeviceArray batch;
  assert_ok(weft_arrow_run_device(arrow, t->job, &stream));
  assert_int_equal(stream.get_next(&stream, &batch), 0);
  stream.release(&stream);
  assert_true(weft_job_report(t->job)->events_read < PIECES * EVENTS);
  end(t, arrow);

  assert_int_equal(batch.device_type, on_backend("cuda") ? ARROW_DEVICE_CUDA : ARROW_DEVICE_CPU);
  assert_int_equal(column_of(&batch.array, 1)->length, 9);
  double values[9];
  const void *there = column_of(&batch.array, 1)->buffers[1];
  if (on_backend("cuda")) {
    weft_backend *backend = test_open_backend(NULL);
    weft_stream *own;
    assert_ok(weft_stream_create(weft_backend_device(backend, 0), &own));
    assert_ok(weft_copy_to_host(own, values, there, sizeof values));
    weft_backend_close(backend);
  } else {
    memcpy(values, there, sizeof values);
  }
  for (int r = 0; r < 9; r++) assert_true(values[r] == 2 * r);
  batch.array.release(&batch.array);
}

static void a_failure_follows_the_batches_before_it(void **state WEFT_UNUSED) {
  weft_arrow *arrow;
  trial *t = job_with("arrow_out", &arrow);
  fail_at = 2;
  struct ArrowArrayStream stream;
  struct ArrowArray batch;
  assert_ok(weft_arrow_run(arrow, t->job, &stream));
  for (int b = 0; b < 6; b++) {
    assert_int_equal(stream.get_next(&stream, &batch), 0);
    batch.release(&batch);
  }
  assert_int_equal(stream.get_next(&stream, &batch), EIO);
  assert_non_null(strstr(stream.get_last_error(&stream), "the tape broke"));
  stream.release(&stream);
  end(t, arrow);
}

static void a_failure_to_create_leaves_nothing(void **state WEFT_UNUSED) {
  weft_registry *registry;
  assert_ok(weft_registry_create(&registry));
  const weft_module_type taken = {.name = "arrow_device_out", .kind = WEFT_SERVICE};
  assert_ok(weft_registry_add(registry, &taken));
  struct ArrowArrayStream events = {get_schema, get_next, get_last_error, release_stream};
  weft_arrow *arrow;
  assert_fails(weft_arrow_create(registry, &events, &arrow), WEFT_ERROR_CONFIG, "given twice");
  assert_null(arrow);
  assert_null(events.release);
  assert_ptr_equal(weft_registry_at(registry, 0), &taken);
  assert_null(weft_registry_at(registry, 1));
  weft_registry_destroy(registry);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(batches_come_in_order_and_outlive_the_job),
      cmocka_unit_test(tables_stay_on_the_device),
      cmocka_unit_test(a_failure_follows_the_batches_before_it),
      cmocka_unit_test(a_failure_to_create_leaves_nothing),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
