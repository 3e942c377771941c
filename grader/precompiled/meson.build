# Meson's own cpp_pch would compile the header again for each library, at 80 MB a time. A target
# must take the one made at its own level of optimisation: GCC can crash on another.
has_usual_flags = not sanitized and not get_option('debug') and get_option('cpp_args') == []
# ccache gives up on a file that uses one.
has_ccache = ' '.join(cpp.cmd_array()).contains('ccache')
precompiles = get_option('b_pch') and cpp.get_id() == 'gcc' and has_usual_flags and not has_ccache

# A header that was precompiled with other macros is ignored.
macros = run_command('pkg-config', '--cflags', 'fmt', check: false).stdout().split()
macros += get_option('b_ndebug') == 'true' ? '-DNDEBUG' : []

headers = {}
foreach use, level : {'cold': '0', 'usual': get_option('optimization'), 'hot': '3'}
  header = declare_dependency()
  if precompiles and level != 'plain'
    flags = ['-fPIC', '-O' + level]
    header = declare_dependency(
      compile_args: [flags, '-include', meson.current_build_dir() / use + '.h'],
      sources: custom_target(
        input: configure_file(input: 'common.h', output: use + '.h', copy: true),
        output: use + '.h.gch',
        depfile: use + '.d',
        command: [
          cpp.cmd_array(),
          ['-std=c++20', '-pthread', '-D_FILE_OFFSET_BITS=64', flags, same_results, macros],
          ['-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
        ],
      ),
    )
  endif
  headers += {use: header}
endforeach
