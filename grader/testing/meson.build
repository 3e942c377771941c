test_main = static_library('test_main', 'main.cpp')
test_paths = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DGRADER_BINARY="@0@"'.format(grader.full_path()),
]

foreach name, sources : {'unit-tests': unit_tests, 'command-tests': command_tests}
  executable(
    name,
    sources,
    cpp_args: test_paths,
    link_with: [test_main, doctest_lib],
    dependencies: [support_dep, json_dep, headers['cold']] + unit_test_deps,
    override_options: ['optimization=0'],
    build_by_default: false,
  )
endforeach
