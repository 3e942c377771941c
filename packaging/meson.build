foreach folder : ['docs', 'exams', 'exercises', 'lectures', 'solutions']
  install_subdir('..' / folder, install_dir: data_install_dir / folder, strip_directory: true)
endforeach
install_subdir('../tools/sample-class', install_dir: data_install_dir / 'tools/sample-class', strip_directory: true)
install_data('../tools/cuda_course.py', '../tools/grade-on-slurm', install_dir: data_install_dir / 'tools')
# For handouts.
install_data('../tools/start', install_dir: data_install_dir / 'tools')
install_data('../tools/lib/setup.sh', '../tools/lib/packages.sh', install_dir: data_install_dir / 'tools/lib')
install_data('../LICENSE', '../.gitattributes', install_dir: data_install_dir)
install_subdir('../.devcontainer', install_dir: data_install_dir / '.devcontainer', strip_directory: true)
install_data('../LICENSE', install_dir: 'share/doc/cuda-course', rename: 'copyright')

install_data('grader.bash', install_dir: 'share/bash-completion/completions', rename: 'grader')
install_data('grader.zsh', install_dir: 'share/zsh/site-functions', rename: '_grader')

custom_target(
  output: 'grader.1',
  command: [grader, 'print-manual'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
