#include "reader.h"
#include "render.h"

#include <locale.h>
#include <string.h>

typedef struct {
  job_spec spec;
  arena memory;
} owned_spec;

static void check_sections(reader *self, const entry *root) {
  ENTRY_FOR_EACH(section, root) {
    /* Such a section is for anchors. */
    if (strncmp(section->key, "x-", 2) == 0) continue;
    reader_check_key(self, section, NULL,
                     "options|plugins|source|conditions|modules|paths|outputs|services");
  }
}

static void load_plugins(reader *self, const entry *plugins, entry *resolved) {
  if (!entry_first_item(plugins)) return;
  entry *list = reader_note(self, resolved, "plugins", ENTRY_LIST, NULL);
  ENTRY_FOR_ITEMS(item, plugins) {
    if (reader_expect(self, item, ENTRY_TEXT) &&
        reader_check(self, item, weft_registry_load(self->registry, item->text)))
      reader_note(self, list, NULL, ENTRY_TEXT, item->text);
    else
      self->plugin_failed = true;
  }
}

static weft_texts plugin_paths(reader *self) {
  weft_texts loaded = self->registry->plugins;
  const char **paths = arena_alloc(self->memory, loaded.count, sizeof *paths);
  for (uint32_t i = 0; paths && i < loaded.count; i++)
    paths[i] = reader_keep(self, loaded.items[i]);
  return (weft_texts){loaded.count, paths};
}

static weft_status read_spec(reader *self, const entry *root, job_spec *spec) {
  entry resolved = {.kind = ENTRY_MAP};
  reader_check_repeats(self, root);
  check_sections(self, root);
  reader_options(self, root, &spec->options, &resolved);
  load_plugins(self, entry_given(root, "plugins"), &resolved);
  spec->plugins = plugin_paths(self);
  reader_modules(self, root, spec, &resolved);
  spec->warnings = reader_texts(self, &self->warnings);
  WEFT_TRY(weft_allocated(!self->memory->starved));
  WEFT_TRY(problems_raise(&self->problems));
  WEFT_TRY(render_configuration(self->memory, &resolved, &spec->configuration));
  return render_settings(self->memory, &resolved, &spec->settings);
}

/* The program's locale must change neither how numbers read nor how files sort. */
static weft_status read_in_c_locale(reader *self, const entry *root, job_spec *spec) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  WEFT_TRY(weft_allocated(plain));
  locale_t before = uselocale(plain);
  weft_status status = read_spec(self, root, spec);
  uselocale(before);
  freelocale(plain);
  return status;
}

weft_status spec_create(const weft_registry *registry, const weft_config *config, job_spec **spec) {
  *spec = NULL;
  owned_spec *owned;
  WEFT_TRY(WEFT_NEW(owned, 1));
  reader self = {.memory = &owned->memory};
  if (config->path) owned->spec.path = reader_keep(&self, config->path);
  weft_status status = registry_copy(registry, &self.registry);
  if (status == WEFT_OK) status = read_in_c_locale(&self, config->root, &owned->spec);
  weft_registry_destroy(self.registry);
  if (status == WEFT_OK)
    *spec = &owned->spec;
  else
    spec_destroy(&owned->spec);
  return status;
}

void spec_destroy(job_spec *spec) {
  if (!spec) return;
  owned_spec *owned = WEFT_CONTAINER_OF(spec, owned_spec, spec);
  arena_clear(&owned->memory);
  free(owned);
}

weft_texts spec_files(const spec_module *module, const weft_field *field) {
  const void *member = (const char *)module->parameters + field->offset;
  if (field->kind == WEFT_FIELD_FILES) return *(const weft_texts *)member;
  return (weft_texts){field->kind == WEFT_FIELD_FILE && *(const char *const *)member, member};
}
