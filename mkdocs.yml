# The manual as a site. `make docs` builds it with Zensical, which reads this format.
site_name: rulelearn
exclude_docs: "*.py"
use_directory_urls: false  # so that the built site also opens from disk

theme:
  font: false  # nothing is fetched from the web
  features: [navigation.sections, content.code.copy]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}  # style is no reason to fail the build
            docstring_section_style: list
            extensions: [docs/attrs_signatures.py]
            heading_level: 3
            merge_init_into_class: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to:
      - how-to/workbook-to-sql.md
      - how-to/scorecards.md
      - how-to/flowcharts.md
      - how-to/python.md
      - how-to/orders-and-units.md
      - how-to/costs.md
      - how-to/weights.md
      - how-to/splits.md
      - how-to/error-caps.md
      - how-to/capacity.md
      - how-to/editing-and-sql.md
      - how-to/auditing.md
      - how-to/drift.md
      - how-to/buying-tests.md
      - how-to/bayes-from-tables.md
      - how-to/comparing.md
      - how-to/curves.md
      - how-to/studies.md
      - how-to/publishing.md
      - how-to/extending.md
      - how-to/recipes.md
      - how-to/development.md
  - Explanation:
      - explanation/auto.md
      - explanation/points.md
      - explanation/flowchart.md
      - explanation/loops.md
      - explanation/trees.md
      - explanation/bayes.md
      - explanation/gaps.md
      - explanation/buying.md
      - explanation/error-caps.md
      - explanation/capacity.md
      - explanation/comparing.md
      - explanation/studies.md
  - Reference:
      - reference/commands.md
      - reference/policies.md
      - Python API:
          - Overview: reference/api/index.md
          - reference/api/rulelearn.md
          - reference/api/rulelearn-io.md
          - reference/api/evaluators.md
          - reference/api/policies.md
          - reference/api/policies-testing.md
          - reference/api/domains.md
          - reference/api/domains-studies.md
      - reference/results.md
      - reference/extension-points.md
      - reference/tables.md
      - reference/frames.md
      - reference/costs.md
      - reference/data.md
      - reference/exports.md
      - reference/model-files.md
      - reference/benchmarks.md
      - reference/glossary.md
