glib = tool_needs['glib-2.0']
libdl = cc.find_library('dl', required: false)

# The tools, unlike the two libraries, use POSIX.
posix = declare_dependency(compile_args: '-D_GNU_SOURCE')
plugin_dep = declare_dependency(include_directories: 'include', dependencies: [classay_dep, posix])

conformance_needs = [plugin_dep, glib, tool_needs['jansson'], tool_needs['libpng']]
conformance_library = static_library(
  'conformance',
  'algorithm.c',
  'allowance.c',
  'baseline.c',
  'case_id.c',
  'catalogue.c',
  'check.c',
  'diagnosis.c',
  'driver_cache.c',
  'draft_folder.c',
  'files.c',
  'npy.c',
  'parallel.c',
  'results.c',
  'runner.c',
  'shrink.c',
  'sum_bound.c',
  'temporary_file.c',
  'text.c',
  'tool.c',
  'transcript.c',
  'trial.c',
  'trial_store.c',
  'verdict.c',
  'worker_process.c',
  'dot/dot_algorithm.c',
  'dot/dot_explain.c',
  'dot/dot_inputs.c',
  'dot/dot_judge.c',
  'equihash/equihash_algorithm.c',
  'equihash/equihash_inputs.c',
  'equihash/equihash_judge.c',
  'equihash/headers.c',
  'equihash/vectors.c',
  'export/export.c',
  'grade/assignment.c',
  'grade/build.c',
  'grade/cases.c',
  'grade/causes.c',
  'grade/class.c',
  'grade/gradebook.c',
  'grade/handouts.c',
  'grade/kernel_probe.c',
  'grade/mark.c',
  'grade/marking.c',
  'grade/oclgrind.c',
  'grade/opening.c',
  'grade/patience.c',
  'grade/rubric.c',
  'grade/rubric_cases.c',
  'grade/settings.c',
  'grade/speed.c',
  'grade/stopwatch.c',
  'grade/submission.c',
  'grade/triage.c',
  'grade/views/grade_wording.c',
  'grade/views/gradescope.c',
  'grade/views/mark_page.c',
  'grade/views/mark_text.c',
  'grade/views/overview.c',
  'grade/views/student_view.c',
  'grade/views/tables.c',
  'grade/views/views.c',
  'heat/heat_algorithm.c',
  'heat/heat_explain.c',
  'heat/heat_inputs.c',
  'heat/heat_judge.c',
  'heat/heat_picture.c',
  'heat/hpce_device.c',
  'heat/step_command.c',
  'heat/oracle_runs.c',
  'heat/world_png.c',
  'reduce/custom_operators.c',
  'reduce/reduce_algorithm.c',
  'reduce/reduce_explain.c',
  'reduce/reduce_inputs.c',
  'reduce/reduce_judge.c',
  'report/combine.c',
  'report/cost_wording.c',
  'report/crossover.c',
  'report/html.c',
  'report/junit.c',
  'report/plot.c',
  'report/report.c',
  'report/series.c',
  'report/terminal.c',
  'report/timing_wording.c',
  'report/wording.c',
  'sandbox/bubblewrap.c',
  'sandbox/sandbox.c',
  embed.process(
    '../data/equihash.json',
    'dot/dot.cases',
    'equihash/equihash.cases',
    'export/repro_runtime.h',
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
built = {}
foreach name, extra : {'classay-worker': [], 'classay-recorder': ['worker/recorder.c']}
  worker = executable(
    name,
    'reduce/custom_operators.c',
    'worker/arrays.c',
    'worker/calls.c',
    'worker/main.c',
    'worker/run.c',
    extra,
    dependencies: [plugin_dep, dependency('threads'), libdl],
    install: true,
    install_dir: tools_dir,
  )
  built += {name: worker}
endforeach

# The subjects' functions have fixed parameters, not all of which each one needs.
subject_args = '-Wno-unused-parameter'
subjects = {
  'builtin': [files('subjects/builtin.c'), []],
  'program': [files('subjects/program.c', 'heat/hpce_device.c', 'heat/step_command.c', 'temporary_file.c'), glib],
  'ref': [files('subjects/ref.c'), []],
  'textbook': [
    [
      'subjects/textbook/textbook.c',
      'subjects/textbook/textbook_dot.c',
      'subjects/textbook/textbook_equihash.c',
      'subjects/textbook/textbook_heat.c',
      'subjects/textbook/textbook_reduce.c',
      embed.process(
        'subjects/textbook/textbook_dot.cl',
        'subjects/textbook/leaves.cl',
        'subjects/textbook/textbook_equihash.cl',
        'subjects/textbook/textbook_heat.cl',
        'subjects/textbook/textbook_reduce.cl',
        'subjects/textbook/trees.cl',
      ),
    ],
    glib,
  ],
}

# The adapter of each peer library is built where that library is installed.
with_peers = get_option('peers')
foreach peer : ['clblast', 'openblas']
  found = dependency(peer, required: with_peers, include_type: 'system')
  if found.found()
    subjects += {peer: ['peers' / peer + '.c', found]}
  endif
endforeach
if add_languages('cpp', required: with_peers, native: false)
  if meson.get_compiler('cpp').has_header('boost/compute/core.hpp', required: with_peers)
    subjects += {'boost-compute': ['peers/boost_compute.cpp', []]}
  endif
endif

foreach name, subject : subjects
  module = shared_module(
    name,
    subject[0],
    name_prefix: '',
    c_args: subject_args,
    # Boost.Compute's speed lies in the kernels that it writes, and it is slow to optimise.
    cpp_args: [subject_args, '-Wno-missing-field-initializers', '-O0', '-g0'],
    override_options: 'cpp_std=c++2a',
    dependencies: [plugin_dep, subject[1]],
    install: true,
    install_dir: tools_dir,
  )
  built += {name: module}
endforeach

# nvcc is called directly, so that a CUDA that Meson does not know yet cannot stop the build.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
has_target = get_option('nvcc_arch') != 'native' or find_program('nvidia-smi', required: false).found()
foreach peer, libraries : {'cublas': ['-lcublas'], 'cub': [], 'thrust': []}
  if with_peers.disabled() or not nvcc.found() or not has_target
    break
  endif
  command = [nvcc, '-std=c++20', '-shared', '-Xcompiler=-fPIC', '-lOpenCL', libraries]
  foreach folder : ['conformance', 'opencl', 'ref']
    command += '-I' + meson.project_source_root() / folder / 'include'
  endforeach
  probe = [command, '-x', 'cu', files('peers/on_cuda.h'), '-o', '/dev/null']
  if run_command(probe, check: false).returncode() == 0
    built += {
      peer: custom_target(
        output: peer + '.so',
        input: ['peers' / peer + '.cu', ref_library.extract_objects('dot.c', 'exact_sum.c', 'status.c')],
        depend_files: ['peers/on_cuda.h', 'peers/cuda_sums.h', 'include/classay/plugin.h'],
        command: [command, '-O2', '-w', '-arch=' + get_option('nvcc_arch'), '@INPUT@', '-o', '@OUTPUT@'],
        install: true,
        install_dir: tools_dir,
      ),
    }
  endif
endforeach

keeper = executable(
  'classay-keeper',
  'sandbox/keeper/confine.c',
  'sandbox/keeper/main.c',
  'sandbox/keeper/usage.c',
  dependencies: [glib, tool_needs['libseccomp'], posix],
)

# These two are loaded into programs that have no sanitizer's runtime.
preloaded_needs = [classay_dep.partial_dependency(compile_args: true, includes: true), libdl, posix]
meter = shared_module(
  'meter',
  'sandbox/meter.c',
  name_prefix: '',
  override_options: 'b_sanitize=none',
  dependencies: preloaded_needs,
)
built += {
  'timeline': shared_module(
    'timeline',
    'heat/timeline.c',
    name_prefix: '',
    override_options: 'b_sanitize=none',
    dependencies: preloaded_needs,
    install: true,
    install_dir: tools_dir,
  ),
}

tools = [
  custom_target(
    output: 'grading',
    input: [keeper, meter, built['classay-worker'], built['program']],
    command: [find_program('grade/gather'), meson.project_source_root(), '@OUTPUT@', '@INPUT@'],
    build_always_stale: true,
    install: true,
    install_dir: tools_dir,
  ),
]
foreach name, target : built
  tools += target
endforeach

install_subdir('include/classay', install_dir: get_option('includedir'))
