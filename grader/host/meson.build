host_deps = [simulated_gpu_dep, toolchain_dep]
host_lib = static_library(
  'host',
  'allocations.cpp',
  'blas.cpp',
  'call_sites.cpp',
  'connection.cpp',
  'context.cpp',
  'copies.cpp',
  'host_faults.cpp',
  'kernels.cpp',
  'memory_calls.cpp',
  'page_guards.cpp',
  'run_findings.cpp',
  'run_program.cpp',
  'server.cpp',
  'shared_pages.cpp',
  'stream_calls.cpp',
  'stream_order.cpp',
  'work_queue.cpp',
  dependencies: [host_deps, headers['usual']],
)
host_dep = declare_dependency(link_with: host_lib, dependencies: host_deps)

unit_tests += files('host_test.cpp')
unit_test_deps += host_dep
