glib = dependency('glib-2.0', version: '>= 2.68', include_type: 'system')
jansson = dependency('jansson', version: '>= 2.13', include_type: 'system')

# The tools, unlike the two libraries, use POSIX.
posix = declare_dependency(compile_args: '-D_DEFAULT_SOURCE')
plugin_dep = declare_dependency(include_directories: 'include', dependencies: [classay_dep, posix])

conformance_needs = [plugin_dep, glib, jansson]
conformance_library = static_library(
  'conformance',
  'algorithm.c',
  'baseline.c',
  'case_id.c',
  'catalogue.c',
  'check.c',
  'files.c',
  'npy.c',
  'parallel.c',
  'results.c',
  'runner.c',
  'sum_bound.c',
  'text.c',
  'trial.c',
  'verdict.c',
  'worker_process.c',
  'dot/dot_inputs.c',
  'dot/dot_judge.c',
  'equihash/equihash_inputs.c',
  'equihash/equihash_judge.c',
  'equihash/vectors.c',
  'heat/heat_inputs.c',
  'heat/heat_judge.c',
  'reduce/reduce_inputs.c',
  'reduce/reduce_judge.c',
  'report/html.c',
  'report/json.c',
  'report/junit.c',
  'report/terminal.c',
  'report/wording.c',
  embed.process(
    '../data/equihash.json',
    'dot/dot.cases',
    'equihash/equihash.cases',
    'heat/heat.cases',
    'reduce/reduce.cases',
    'report/page.css',
  ),
  dependencies: conformance_needs,
)
conformance_dep = declare_dependency(
  link_with: conformance_library,
  include_directories: '.',
  dependencies: conformance_needs,
)

tools_dir = get_option('libexecdir') / 'classay'
tools = [
  executable(
    'classay-worker',
    'worker/arrays.c',
    'worker/calls.c',
    'worker/main.c',
    'worker/run.c',
    dependencies: [plugin_dep, dependency('threads'), cc.find_library('dl', required: false)],
    install: true,
    install_dir: tools_dir,
  ),
]
foreach subject, needs : {'builtin': [], 'program': [glib], 'ref': []}
  tools += shared_module(
    subject,
    'subjects' / subject + '.c',
    name_prefix: '',
    # The subjects' functions have fixed parameters, not all of which each one needs.
    c_args: '-Wno-unused-parameter',
    dependencies: [plugin_dep, needs],
    install: true,
    install_dir: tools_dir,
  )
endforeach

install_subdir('include/classay', install_dir: get_option('includedir'))
