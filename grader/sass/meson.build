sass_lib = static_library(
  'sass',
  'cubin.cpp',
  'instruction.cpp',
  'regions.cpp',
  dependencies: [support_dep, headers['usual']],
)
sass_dep = declare_dependency(link_with: sass_lib, dependencies: support_dep)
