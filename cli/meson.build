bin_to_prefix = ''
foreach folder : get_option('bindir').split('/')
  bin_to_prefix += '../'
endforeach

classay = executable(
  'classay',
  'bench.c',
  'check.c',
  'cli.c',
  'devices.c',
  'dot.c',
  'equihash.c',
  'equihash_verify.c',
  'grade.c',
  'grade_class.c',
  'heat.c',
  'heat_step.c',
  'interruption.c',
  'main.c',
  'reduce.c',
  'report.c',
  'reports.c',
  'run.c',
  c_args: [
    '-DTOOLS_FROM_BIN="@0@"'.format(bin_to_prefix / tools_dir),
    # These hold the solvers too, so a sandbox must not show them.
    '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  ],
  dependencies: bench_dep,
  # Another project's `meson test` builds only this, and `check` needs these.
  link_depends: [built['classay-worker'], built['builtin'], built['program'], built['ref']],
  install: true,
)

coursework_names = ['make_world', 'step_world', 'render_world']
foreach name : coursework_names
  custom_target(
    output: name,
    command: ['ln', '-sf', 'classay', '@OUTPUT@'],
    depends: classay,
    build_by_default: true,
  )
  install_symlink(name, pointing_to: 'classay', install_dir: get_option('bindir'))
endforeach

meson.override_find_program('classay', classay)

if meson.is_subproject()
  subdir_done()
elif meson.version().version_compare('>= 0.62')
  benchmark('bench', classay, args: 'bench', depends: tools, timeout: 1800, verbose: true)
else
  benchmark('bench', classay, args: 'bench', depends: tools, timeout: 1800)
endif
