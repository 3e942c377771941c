cli_sources += files('calibrate.cpp', 'gpu_command.cpp', 'time_answers.cpp', 'tune_command.cpp')
cli_deps += [tuning_dep, json_dep]
command_tests += [files('tune_test.cpp'), fake_driver_built]
