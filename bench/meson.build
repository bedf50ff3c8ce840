bench_dep = declare_dependency(
  link_with: static_library(
    'bench',
    'cost_model.c',
    'heat_costs.c',
    'device_limits.c',
    'measure.c',
    'peers.c',
    'samples.c',
    'program_runs.c',
    'stages.c',
    embed.process('device_limits.cl', 'workloads.cases'),
    dependencies: conformance_dep,
  ),
  include_directories: '.',
  dependencies: conformance_dep,
)
