estimate_lib = static_library(
  'estimate',
  'card.cpp',
  'critical_path.cpp',
  'demand.cpp',
  'estimator.cpp',
  'l1_replay.cpp',
  'l2_cache.cpp',
  'launch_work.cpp',
  'sampled_dram.cpp',
  'time_model.cpp',
  'warp_latency.cpp',
  'work_recorder.cpp',
  dependencies: [analysis_dep, headers['hot']],
  override_options: hot_code,
)
estimate_dep = declare_dependency(link_with: estimate_lib, dependencies: analysis_dep)
install_subdir('cards', install_dir: data_install_dir / 'grader/estimate')
install_subdir('microbenchmarks', install_dir: data_install_dir / 'grader/estimate')
unit_tests += files('estimate_test.cpp')
