sass_lib = static_library(
  'sass',
  'cubin.cpp',
  'instruction.cpp',
  'regions.cpp',
  dependencies: [support_dep, headers['usual']],
)
sass_dep = declare_dependency(link_with: sass_lib, dependencies: support_dep)
unit_tests += files('sass_test.cpp')
unit_test_deps += sass_dep
