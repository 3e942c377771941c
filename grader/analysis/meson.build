analysis_lib = static_library(
  'analysis',
  'access_cost.cpp',
  'checked_launch.cpp',
  'depth_counter.cpp',
  'happens_before.cpp',
  'history.cpp',
  'instruction_counter.cpp',
  'instruction_weights.cpp',
  'interleaving_log.cpp',
  'line_tracker.cpp',
  'load_use_distance.cpp',
  'machine_runs.cpp',
  'proxy_check.cpp',
  'race_check.cpp',
  'race_report.cpp',
  'race_screen.cpp',
  'recorder.cpp',
  'request_counter.cpp',
  'shadow.cpp',
  'source_map.cpp',
  'source_types.cpp',
  'stamps.cpp',
  'timeline.cpp',
  'trial_run.cpp',
  'used_memory.cpp',
  dependencies: [sim_dep, headers['hot']],
  override_options: hot_code,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: sim_dep)

unit_tests += files('access_cost_test.cpp', 'counters_test.cpp', 'faults_test.cpp', 'load_series_test.cpp', 'race_check_test.cpp')
unit_test_deps += [analysis_dep, toolchain_dep]
unit_tests += files('load_use_distance_test.cpp', 'machine_counts_test.cpp', 'trial_run_test.cpp')
