ref_include = include_directories('include')

ref_library = static_library(
  'classay-ref',
  'blake2b.c',
  'dot.c',
  'equihash_format.c',
  'equihash_leaves.c',
  'equihash_solve.c',
  'equihash_verify.c',
  'exact_sum.c',
  'heat.c',
  'heat_check.c',
  'heat_read.c',
  'heat_text.c',
  'heat_world.c',
  'heat_write.c',
  'reduce.c',
  'status.c',
  'type.c',
  include_directories: ref_include,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
)

ref_dep = declare_dependency(
  link_with: ref_library,
  include_directories: ref_include,
  dependencies: libm,
)

install_subdir('include/classay', install_dir: get_option('includedir'))
