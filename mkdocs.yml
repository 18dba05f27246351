site_name: dagviz
strict: true
use_directory_urls: false  # so that the site also opens from a folder
theme:
  name: readthedocs
  highlightjs: false  # it would load from the network
hooks: [scripts/site_pages.py]
markdown_extensions: [tables, def_list, toc]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Walkthroughs: [student.md, lecturer.md, researcher.md]
  - The dashboard: [dashboard.md, teaching.md, courses.md, hosting.md]
  - Python and commands: [library.md, tables.md, graphs.md, reference.md]
  - Background: [method.md, experiments.md, performance.md, architecture.md]
