bench_dep = declare_dependency(
  link_with: static_library(
    'bench',
    'cost_model.c',
    'heat_costs.c',
    'measure.c',
    'program_runs.c',
    'stages.c',
    embed.process('workloads.cases'),
    dependencies: conformance_dep,
  ),
  include_directories: '.',
  dependencies: conformance_dep,
)
