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
pkgconfig = import('pkgconfig')

# The major number is the soname's. Raise it when a program built earlier would no longer run.
library_version = '0.1.0'

subdir('ref')
subdir('opencl')

wants_tools = get_option('tools').disable_auto_if(meson.is_subproject())
wants_tests = get_option('tests').disable_auto_if(meson.is_subproject())

# An installation has plugin.h beside the other headers, so a subproject gives it too.
foreach kind : [[true, classay_dep], [false, shared_classay_dep]]
  meson.override_dependency(
    'classay',
    declare_dependency(dependencies: kind[1], include_directories: 'conformance/include'),
    static: kind[0],
  )
endforeach

if not wants_tests.disabled()
  # The home folder, where drivers cache their kernels, may be read-only.
  test_environment = {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'}
  subdir('conformance/tests/library')
endif

missing_for_tools = []
tool_needs = {}
foreach name, version : {'glib-2.0': '2.68', 'jansson': '2.13', 'libpng': '1.6.29', 'libseccomp': '2.5'}
  found = dependency(
    name,
    version: '>= ' + version,
    include_type: 'system',
    required: wants_tests.enabled() ? true : wants_tools,
  )
  tool_needs += {name: found}
  missing_for_tools += found.found() ? [] : ['@0@ >= @1@'.format(name, version)]
endforeach

if missing_for_tools.length() == 0
  subdir('conformance')
  subdir('bench')
  subdir('cli')
  subdir('conformance/tests')
  install_subdir('data/baselines', install_dir: get_option('datadir') / 'classay')
elif wants_tools.auto()
  excuse = 'only the libraries are built: the classay program needs ' + ', '.join(missing_for_tools)
  warning(excuse)
  # A run that judged nothing must not pass.
  test('conformance', find_program('sh'), args: ['-c', 'echo "$0"; exit 1', excuse])
endif
subdir('docs')
