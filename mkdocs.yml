site_name: Weft
site_description: Chains of modules over detector events, on CPUs and GPUs
site_dir: build/site
use_directory_urls: false # so that the pages also open from a folder
strict: true
exclude_docs: |
  /requirements.txt
not_in_nav: |
  /source/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
hooks: [scripts/site_hooks.py]

theme:
  name: material
  font: false # the theme's fonts would come from another host
  icon: {logo: material/grid}
  favicon: theme/icon.svg
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.tabs]
  palette: {primary: teal, accent: teal}
extra_css: [theme/weft.css]
extra: {generator: false}

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

nav:
  - Home: README.md
  - Getting started:
      - start/installing.md
      - start/first-analysis.md
      - start/first-job.md
      - start/concepts.md
      - start/first-plugin.md
      - start/from-rdataframe-or-coffea.md
      - start/from-cmssw.md
  - Running jobs:
      - guides/selecting.md
      - guides/python.md
      - guides/hdf5-files.md
      - guides/results.md
      - guides/resuming.md
      - guides/many-machines.md
      - guides/trigger.md
      - guides/diagnosing.md
  - Writing modules:
      - guides/python-modules.md
      - guides/modules.md
      - guides/kernels.md
      - guides/module-kinds.md
      - guides/embedding.md
      - examples/trigger.md
      - examples/more.md
  - Reference:
      - reference/configuration.md
      - reference/types.md
      - reference/expressions.md
      - reference/commands.md
      - reference/python.md
      - C: [reference/c/index.md] # the hooks add the pages beside it
      - reference/file-format.md
      - reference/hdf5-input.md
      - reference/raw-files.md
      - reference/pixel-data.md
  - Internals:
      - internals/design.md
      - performance.md
      - source/CONTRIBUTING.md
      - source/CHANGELOG.md
