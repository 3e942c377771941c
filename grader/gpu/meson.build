gpu_deps = [support_dep, report_dep, toolchain_dep, cpp.find_library('dl', required: false)]
gpu_dep = declare_dependency(
  link_with: static_library(
    'gpu',
    'baselines.cpp',
    'card.cpp',
    'driver.cpp',
    'gpu_device.cpp',
    'timing.cpp',
    'turn.cpp',
    dependencies: [gpu_deps, headers['usual']],
  ),
  dependencies: gpu_deps,
)

fake_driver = shared_library(
  'cuda',
  'fake_driver.cpp',
  soversion: '1',
  # It holds a simulator of its own, which must not be mixed with the test program's.
  link_args: '-Wl,--exclude-libs,ALL',
  dependencies: simulated_gpu_dep,
  build_by_default: false,
)
# Tests load it at run time and must not link it, so they depend on this file in its place.
fake_driver_built = custom_target(
  'fake-driver',
  input: fake_driver,
  output: 'fake-driver.stamp',
  command: ['touch', '@OUTPUT@'],
)
unit_tests += [files('gpu_device_test.cpp'), fake_driver_built]
unit_test_deps += gpu_dep
