if meson.is_subproject() and wants_tests.disabled()
  subdir_done()
endif

# This needs no test library, so even a build without them cannot pass with no device.
test(
  'conformance',
  classay,
  args: ['check', '--junit', meson.project_build_root() / 'meson-logs' / 'conformance.junit.xml'],
  depends: tools,
  timeout: 1800,
  priority: 2,
)

test_needs = []
foreach name : ['criterion', 'libsodium', 'mpfr', 'openblas']
  found = dependency(name, required: wants_tests, include_type: 'system')
  if not found.found()
    subdir_done()
  endif
  test_needs += found
endforeach

planted = []
foreach subject, sources : {
  'host': files('planted/dot.c', 'planted/equihash.c', 'planted/heat.c', 'planted/reduce.c'),
  'device': [],
}
  planted += shared_module(
    'planted-' + subject,
    'planted/planted.c',
    'planted' / subject + '_subject.c',
    sources,
    name_prefix: '',
    c_args: relaxed,
    dependencies: [plugin_dep, glib],
  )
endforeach

planted += shared_module('example', '../../docs/example_plugin.c', c_args: subject_args, dependencies: plugin_dep)
planted += shared_module(
  'small-device',
  'small_device.c',
  name_prefix: '',
  include_directories: '..',
  override_options: 'b_sanitize=none',
  dependencies: preloaded_needs,
)

# Grading builds these in a sandbox. Here they get the compiler's warnings.
foreach task : ['dot', 'reduce', 'heat', 'equihash']
  static_library(
    'starter-' + task,
    '../../data/grading/starters' / task / 'host.c',
    include_directories: '../../data/grading/starters/common',
    c_args: subject_args,
    dependencies: plugin_dep,
  )
endforeach
static_library('tricks', 'students/tricks.c', c_args: [relaxed, '-DTRICK="none"'], dependencies: plugin_dep)

shell = static_library(
  'shell',
  'shell.c',
  c_args: [relaxed, '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()), '-DTESTS_SOURCE="@0@"'.format(meson.current_source_dir())],
  dependencies: [conformance_dep, test_needs],
)

# Each suite is a program of its own, because Criterion exits 0 when a filter matches nothing.
foreach suite : [
  'planted',
  'students',
  'grade',
  'sandbox',
  'runs',
  'bench',
  'failures',
  'commands',
  'inputs',
  'library',
  'surroundings',
  'cases',
  'dot_oracle',
  'equihash_oracle',
  'heat_oracle',
  'heat_text',
  'heat_tools',
  'costs',
  'reduce_oracle',
]
  test(
    suite,
    executable(
      suite + '_test',
      suite + '_test.c',
      c_args: [relaxed, '-DTESTS_SOURCE="@0@"'.format(meson.current_source_dir())],
      link_with: shell,
      dependencies: [bench_dep, libdl, test_needs],
    ),
    depends: [classay, tools, planted],
    suite: suite == 'planted' ? ['planted'] : [],
    timeout: 1800,
  )
endforeach

subdir('fuzz')
