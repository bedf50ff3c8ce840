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
opencl = dependency('OpenCL', include_type: 'system')

static_classay = static_library(
  'classay',
  'call.c',
  'device.c',
  'handle.c',
  'memory.c',
  'opencl_error.c',
  'program.c',
  'queue.c',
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
    dependencies: [ref_dep, opencl],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
# Not both_libraries, since each kind links to its own kind of libclassay-ref.
shared_classay = shared_library(
  'classay',
  objects: static_classay.extract_all_objects(recursive: false),
  dependencies: [shared_ref_dep, opencl, libm],
  version: library_version,
  install: true,
  install_rpath: '$ORIGIN',
)

classay_dep = declare_dependency(
  link_with: static_classay,
  include_directories: opencl_include,
  dependencies: [ref_dep, opencl],
)
shared_classay_dep = declare_dependency(
  link_with: shared_classay,
  include_directories: opencl_include,
  dependencies: [shared_ref_dep, opencl],
)

pkgconfig.generate(
  shared_classay,
  description: 'Dot, reduce by key, heat and Equihash on OpenCL devices',
  requires: [ref_library, 'OpenCL'],
)
install_subdir('include/classay', install_dir: get_option('includedir'))
