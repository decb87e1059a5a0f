# Correct as it stands. -Dfault=rdc or instantiation breaks it.
project('table', 'cpp', 'cuda')

flags = ['-arch=sm_80']
if get_option('fault') != 'rdc'
  flags += '-rdc=true'
endif
if get_option('fault') != 'instantiation'
  flags += '-DWITH_DOUBLE'
endif

kernels = shared_library('table', 'lib/cube.cu', 'lib/table.cu', version: '1.2.0',
  include_directories: 'include', cuda_args: flags, link_args: '-arch=sm_80')
executable('app', 'main.cpp', link_with: kernels, include_directories: 'include',
  cpp_args: '-I' + get_option('toolkit_headers'))
