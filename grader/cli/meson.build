# CLI11 takes long to optimise and has one short line to read.
parser_lib = static_library(
  'parser',
  'parser.cpp',
  dependencies: [base_dep, dependency('CLI11')],
  override_options: ['optimization=0'],
)

cli_sources = files('command.cpp', 'doctor.cpp', 'main.cpp', 'shell_help.cpp', 'toolkit_commands.cpp')
cli_deps = [course_dep, toolchain_dep]

command_tests += files('command_line_test.cpp', 'confinement_test.cpp', 'toolkit_test.cpp')

subdir('learn')
subdir('run')
subdir('tune')
subdir('exam')
subdir('classroom')
subdir('web')

# Last, because the linker keeps the first copy of each template, and these are not optimised.
cli_deps += declare_dependency(link_with: parser_lib)
