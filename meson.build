project(
  'classay',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')

# A fused multiply-add would change the bits of the heat oracle.
add_project_arguments('-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wcast-qual',
    '-Wconversion',
    '-Wdouble-promotion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

add_project_arguments('-DCLASSAY_VERSION="@0@"'.format(meson.project_version()), language: 'c')

libm = cc.find_library('m', required: false)

subdir('ref')
subdir('opencl')
subdir('conformance')
subdir('bench')
subdir('cli')
subdir('conformance/tests')

install_subdir('data/baselines', install_dir: get_option('datadir') / 'classay')
