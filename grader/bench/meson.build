executable('simulate', 'simulate.cpp', dependencies: [simulated_gpu_dep, toolchain_dep], build_by_default: false)
executable(
  'plain-loop',
  'plain_loop.cpp',
  dependencies: base_dep,
  cpp_args: '-fno-strict-aliasing',
  override_options: ['optimization=2'],
  build_by_default: false,
)

executable(
  'opencl-peer',
  'opencl_peer.cpp',
  dependencies: [base_dep, dependency('OpenCL', required: false, disabler: true)],
  build_by_default: false,
)
