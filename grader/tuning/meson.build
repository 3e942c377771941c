tuning_deps = [grading_dep, gpu_dep, view_dep]
tuning_dep = declare_dependency(
  link_with: static_library(
    'tuning',
    'candidates.cpp',
    'counters.cpp',
    'figures.cpp',
    'search.cpp',
    dependencies: tuning_deps + [json_dep, headers['usual']],
  ),
  dependencies: tuning_deps,
)
install_data('kernel_timer.cc', install_dir: data_install_dir / 'grader/tuning')

unit_tests += files('tuning_test.cpp')
unit_test_deps += tuning_dep
