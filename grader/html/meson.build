html_dep = declare_dependency(
  link_with: static_library('html', 'page.cpp', dependencies: [support_dep, headers['usual']]),
  dependencies: support_dep,
)
unit_tests += files('html_test.cpp')
unit_test_deps += html_dep
