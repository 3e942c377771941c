cmark_deps = [dependency('libcmark-gfm'), cpp.find_library('cmark-gfm-extensions')]
markdown_dep = declare_dependency(
  link_with: static_library(
    'markdown',
    'document.cpp',
    'html.cpp',
    'outline.cpp',
    'terminal.cpp',
    'tex_to_text.cpp',
    dependencies: [html_dep, cmark_deps, headers['usual']],
  ),
  dependencies: [html_dep, cmark_deps],
)
unit_tests += files('markdown_test.cpp')
unit_test_deps += markdown_dep
