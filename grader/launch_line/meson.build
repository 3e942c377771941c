launch_line_deps = [simulated_gpu_dep, toolchain_dep]
launch_line_dep = declare_dependency(
  link_with: static_library('launch_line', 'launch_line.cpp', dependencies: [launch_line_deps, headers['usual']]),
  dependencies: launch_line_deps,
)
