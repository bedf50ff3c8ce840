embed = generator(
  executable('embed', 'embed.c', native: true),
  output: '@PLAINNAME@.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

kernels = embed.process(
  'primitives.cl',
  'dot/dot.cl',
  'equihash/atomics.cl',
  'equihash/equihash_leaves.cl',
  'equihash/equihash_rounds.cl',
  'equihash/equihash_sift.cl',
  'equihash/equihash_tables.cl',
  'heat/heat_blocks.cl',
  'heat/heat_cpu.cl',
  'heat/heat_division.cl',
  'heat/heat_faint.cl',
  'heat/heat_ladder.cl',
  'heat/heat_rule.cl',
  'heat/heat_strips.cl',
  'heat/heat_tiles.cl',
  'reduce/reduce.cl',
  'reduce/reduce_custom.cl',
  'reduce/reduce_pieces.cl',
  'reduce/reduce_places.cl',
  'reduce/reduce_stitch.cl',
  'reduce/reduce_tile_cpu.cl',
  'reduce/reduce_tile_gpu.cl',
)

opencl_include = include_directories('include')
opencl_needs = [ref_dep, dependency('OpenCL', include_type: 'system')]

opencl_library = static_library(
  'classay',
  'call.c',
  'device.c',
  'handle.c',
  'memory.c',
  'opencl_error.c',
  'program.c',
  'tuning.c',
  'dot/dot.c',
  'equihash/atomics.c',
  'equihash/batch.c',
  'equihash/equihash.c',
  'equihash/layout.c',
  'heat/blocks.c',
  'heat/heat.c',
  'heat/ladder.c',
  'heat/plan.c',
  'reduce/reduce.c',
  kernels,
  include_directories: opencl_include,
  dependencies: opencl_needs,
  gnu_symbol_visibility: 'hidden',
)

classay_dep = declare_dependency(
  link_with: opencl_library,
  include_directories: opencl_include,
  dependencies: opencl_needs,
)

install_subdir('include/classay', install_dir: get_option('includedir'))
