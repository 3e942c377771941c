sandbox_lib = static_library(
  'sandbox',
  'account.cpp',
  'allowed_paths.cpp',
  'bubblewrap.cpp',
  'file_rules.cpp',
  'reach.cpp',
  'sandbox.cpp',
  'system_calls.cpp',
  dependencies: [support_dep, dependency('libseccomp'), headers['usual']],
)
sandbox_dep = declare_dependency(link_with: sandbox_lib, dependencies: support_dep)

unit_tests += files('sandbox_test.cpp')
unit_test_deps += sandbox_dep
