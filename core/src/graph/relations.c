#include "graph/relations.h"

#include <string.h>
#include <weft/internal/relations.h>

#define FOR_EACH_INPUT(port, of)                                                                   \
  FOR_EACH_PORT(port, of)                                                                          \
    if (port->use == PORT_INPUT)

#define FOR_EACH_COLUMN(column, schema)                                                            \
  for (const weft_column *column = (schema)->columns;                                              \
       column != (schema)->columns + (schema)->column_count; column++)

const product *rows_root(const row_origin *rows) {
  while (rows->like) rows = rows->like;
  return rows->product;
}

bool weft_ports_are_alike(const weft_port *a, const weft_port *b) {
  while (a->like) a = a->like;
  while (b->like) b = b->like;
  return a == b;
}

static bool has_filter(const weft_port *filters, const weft_port *wanted) {
  for (; filters; filters = filters->next_filter)
    if (filters->product == wanted->product && filters->use == wanted->use) return true;
  return false;
}

static bool acts_on_rows(const weft_port *filter, const row_origin *rows) {
  while (rows && !has_filter(rows->product->producer->filters, filter)) rows = rows->like;
  return rows != NULL;
}

/* An input with its rows. For links, `target` has the rows that they point into. */
typedef struct {
  const weft_port *input;
  const row_origin *rows, *target;
} wiring;

static wiring as_declared(const weft_port *input) {
  return (wiring){input, &input->product->rows};
}

/* The first of `filters` that does not act on the input too. Where a link's target has no rows, no
 * link points into it. */
static const weft_port *first_lacking(const weft_port *filters, wiring of) {
  while (filters &&
         (has_filter(of.input->filters, filters) || has_filter(of.input->owner->filters, filters) ||
          acts_on_rows(filters, of.rows) || acts_on_rows(filters, of.target)))
    filters = filters->next_filter;
  return filters;
}

/* For two inputs of one module: a filter that takes events from `other` and not from `own`. */
static const weft_port *missing_filter(wiring own, wiring other) {
  const weft_port *missing = first_lacking(other.input->filters, own);
  for (const row_origin *it = other.rows; it && !missing; it = it->like)
    missing = first_lacking(it->product->producer->filters, own);
  return missing;
}

static const weft_port *differing_filter(wiring a, wiring b) {
  const weft_port *filter = missing_filter(a, b);
  return filter ? filter : missing_filter(b, a);
}

/* Appends the cause and the cure to the message. */
static void explain_filter(const weft_port *filter, const node *reader) {
  const char *key = filter->use == PORT_VETO ? "veto" : "require";
  const char *decision = filter->product->producer->label;
  weft_message_set("%s: module '%s' has `%s: %s`. Give '%s' the same", weft_message(),
                   filter->owner->label, key, decision, reader->label);
}

bool rows_differ_by_filter(const weft_port *a, const row_origin *a_rows, const weft_port *b,
                           const row_origin *b_rows) {
  if (a->product->extent != WEFT_ROWS || rows_root(a_rows) != rows_root(b_rows)) return false;
  const weft_port *filter = differing_filter((wiring){a, a_rows}, (wiring){b, b_rows});
  if (!filter) return false;
  weft_message_set("its inputs '%s' and '%s' would have the same rows, but for a filter",
                   a->product->full_name, b->product->full_name);
  explain_filter(filter, a->owner);
  return true;
}

bool rows_are_unproven(const weft_port *input) {
  const product *own = rows_root(&input->product->rows);
  const product *other = rows_root(&input->like->product->rows);
  return own != other && own->producer == other->producer && node_is(own->producer, WEFT_SOURCE) &&
         product_space(own) == SPACE_HOST && product_space(other) == SPACE_HOST;
}

static bool has_table_name(const weft_port *port, const char *name) {
  const char *own = port_schema(port)->name;
  return own && strcmp(own, name) == 0;
}

static bool can_link_to(const weft_port *own, const weft_port *port) {
  return (port->use == PORT_INPUT || port->use == own->use) && port->product->extent == WEFT_ROWS;
}

/* The port that a link of `own` means by `name`: one of that name, or else `own` or the only other
 * one whose table has that name. */
static const weft_port *port_named(const weft_port *own, const char *name) {
  const weft_port *found = NULL;
  uint32_t count = 0;
  FOR_EACH_PORT(port, own->owner) {
    if (!can_link_to(own, port)) continue;
    if (strcmp(port->name, name) == 0) return port;
    if (has_table_name(port, name) && count++ == 0) found = port;
  }
  if (own->product->extent == WEFT_ROWS && has_table_name(own, name)) return own;
  return count == 1 ? found : NULL;
}

const product *link_target(const product *of, const weft_column *column) {
  if (!column->row_of) return NULL;
  const weft_port *port = port_named(of->port, column->row_of);
  if (port) return port->product;
  /* A module that only passes links on need not read their target. */
  FOR_EACH_INPUT(input, of->producer) {
    if (!input->schema) continue;
    const weft_schema *offered = input->product->schema;
    FOR_EACH_COLUMN(read, input->schema)
      if (read->row_of && strcmp(read->row_of, column->row_of) == 0)
        return link_target(input->product,
                           &offered->columns[weft_schema_find(offered, read->name)]);
  }
  return NULL;
}

const weft_port *link_target_input(const weft_port *input, const weft_column *column) {
  const product *target = link_target(input->product, column);
  const weft_port *found = NULL;
  if (!target) return NULL;
  wiring links = {input, &input->product->rows, &target->rows};
  FOR_EACH_INPUT(other, input->owner) {
    /* Another table with the target's rows will do, but not the links' own. */
    const bool stands_in = !found && other->product != input->product;
    if (rows_root(&other->product->rows) == rows_root(&target->rows) &&
        !missing_filter(links, as_declared(other)) && (other->product == target || stands_in))
      found = other;
  }
  return found;
}

static weft_status check_shared_rows(const weft_port *input) {
  const product *own = input->product, *other = input->like->product;
  if (own->extent != WEFT_ROWS) return WEFT_OK;
  if (rows_root(&own->rows) != rows_root(&other->rows) && !rows_are_unproven(input))
    return weft_fail(
        WEFT_ERROR_CONFIG,
        "its '%s' must have the rows of its '%s', but '%s' has those of '%s', and '%s' "
        "those of '%s'. An output has the rows of another table if it declares `.like`",
        input->name, input->like->name, own->full_name, rows_root(&own->rows)->full_name,
        other->full_name, rows_root(&other->rows)->full_name);
  const weft_port *filter = differing_filter(as_declared(input), as_declared(input->like));
  if (!filter) return WEFT_OK;
  weft_message_set("'%s' must have the rows of '%s', but a filter takes events from one of them",
                   own->full_name, other->full_name);
  explain_filter(filter, input->owner);
  return WEFT_ERROR_CONFIG;
}

/* `declared` is a link as the reader knows it. */
static weft_status check_link(const weft_port *input, const weft_column *declared) {
  const product *own = input->product;
  const weft_port *given = port_named(input, declared->row_of);
  const product *target =
      link_target(own, &own->schema->columns[weft_schema_find(own->schema, declared->name)]);
  if (!given || !target) return WEFT_OK;
  if (rows_root(&given->product->rows) != rows_root(&target->rows))
    return weft_fail(
        WEFT_ERROR_CONFIG, "the links in column '%s' of '%s' point into '%s', but its '%s' is '%s'",
        declared->name, own->full_name, target->full_name, given->name, given->product->full_name);
  const weft_port *filter =
      missing_filter((wiring){input, &own->rows, &target->rows}, as_declared(given));
  if (!filter) return WEFT_OK;
  weft_message_set("the links in column '%s' of '%s' would point at rows that '%s' lacks",
                   declared->name, own->full_name, given->product->full_name);
  explain_filter(filter, input->owner);
  return WEFT_ERROR_CONFIG;
}

weft_status relations_check(const node *reader) {
  FOR_EACH_INPUT(input, reader) {
    if (input->like) WEFT_TRY(check_shared_rows(input));
    if (!input->schema) continue;
    FOR_EACH_COLUMN(column, input->schema)
      if (column->row_of) WEFT_TRY(check_link(input, column));
  }
  return WEFT_OK;
}

/* Each of these sets the message if it returns true. */

static bool differs_in_unit(const weft_port *input, const weft_column *declared) {
  for (const product *range = input->product; range; range = range->next_range) {
    const char *unit = range->schema->columns[weft_schema_find(range->schema, declared->name)].unit;
    if (!unit || !*unit || !declared->unit || !*declared->unit || !strcmp(unit, declared->unit))
      continue;
    weft_message_set("it takes column '%s' in %s, but '%s' has it in %s", declared->name,
                     declared->unit, range->full_name, unit);
    return true;
  }
  return false;
}

static bool takes_numbers_as_links(const weft_port *input, const weft_column *declared) {
  const weft_schema *offered = input->product->schema;
  const weft_port *target = declared->row_of ? port_named(input, declared->row_of) : NULL;
  if (!target || offered->columns[weft_schema_find(offered, declared->name)].row_of) return false;
  weft_message_set("it takes column '%s' as links into '%s', but '%s' has plain numbers there, so "
                   "nothing checks that they point into that table",
                   declared->name, target->product->full_name, input->product->full_name);
  return true;
}

static bool reads_links_to(const node *module, const char *name) {
  FOR_EACH_INPUT(input, module)
    FOR_EACH_COLUMN(column, port_schema(input))
      if (column->row_of && strcmp(column->row_of, name) == 0) return true;
  return false;
}

/* A source that adds its tables at run time offers a file's, whose links may lack their target. */
static bool comes_from_file(const weft_port *output) {
  return node_is(output->owner, WEFT_SOURCE) && !port_is_field(output);
}

static bool links_to_nothing(const weft_port *output, const weft_column *column) {
  if (!column->row_of || port_named(output, column->row_of) ||
      reads_links_to(output->owner, column->row_of) || comes_from_file(output))
    return false;
  weft_message_set("column '%s' of its output '%s' is row_of(%s), which does not name one of its "
                   "tables, so nothing checks these links",
                   column->name, output->name, column->row_of);
  const char *before = ". It could name";
  FOR_EACH_PORT(port, output->owner) {
    if (!can_link_to(output, port)) continue;
    weft_message_set("%s%s '%s'", weft_message(), before, port->name);
    before = " or";
  }
  return true;
}

static bool is_stored_without_target(const weft_port *input, const weft_column *column) {
  const product *target = link_target(input->product, column);
  if (!target || link_target_input(input, column)) return false;
  weft_message_set("it stores the links in column '%s' of '%s', but not all the rows of '%s' that "
                   "they point to",
                   column->name, input->product->full_name, target->full_name);
  return true;
}

static bool sees_rejected_events(const weft_port *input) {
  const node *reader = input->owner;
  if (!node_is(reader, WEFT_ANALYZER) || !reader->filters || reader->code->each_event ||
      reader->type->checks_passed || input->product->extent != WEFT_PER_EVENT)
    return false;
  weft_message_set(
      "it is behind a filter, but '%s' still has a row for each rejected event. If its "
      "type skips those by `passed`, it should set .checks_passed",
      input->product->full_name);
  return true;
}

void relations_warn(const node *reader, void (*warn)(void *data, const node *reader), void *data) {
  bool is_output = node_is(reader, WEFT_WRITER);
  FOR_EACH_PORT(port, reader) {
    if (port->use != PORT_OUTPUT) continue;
    FOR_EACH_COLUMN(column, port_schema(port))
      if (links_to_nothing(port, column)) warn(data, reader);
  }
  FOR_EACH_INPUT(input, reader) {
    if (sees_rejected_events(input)) warn(data, reader);
    FOR_EACH_COLUMN(column, port_schema(input)) {
      if (input->schema && differs_in_unit(input, column)) warn(data, reader);
      if (input->schema && takes_numbers_as_links(input, column)) warn(data, reader);
      if (is_output && !reader->type->stateless && is_stored_without_target(input, column))
        warn(data, reader);
    }
    /* An output keeps each table by itself. */
    for (const weft_port *other = input->next; other && !is_output; other = other->next)
      if (other->use == PORT_INPUT &&
          rows_differ_by_filter(input, &input->product->rows, other, &other->product->rows))
        warn(data, reader);
  }
}
