cli_sources += files('run.cpp')
cli_deps += [gpu_dep, host_dep, view_dep]
command_tests += files('run_test.cpp', 'timeline_test.cpp')
