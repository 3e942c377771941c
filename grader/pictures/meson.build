pictures_deps = [report_dep, html_dep]
pictures_dep = declare_dependency(
  link_with: static_library(
    'pictures',
    'canvas.cpp',
    'charts.cpp',
    'control_flow.cpp',
    'faults.cpp',
    'program_timeline.cpp',
    'request_layout.cpp',
    'requests.cpp',
    dependencies: [pictures_deps, headers['usual']],
  ),
  dependencies: pictures_deps,
)
unit_tests += files('pictures_test.cpp')
unit_test_deps += pictures_dep
