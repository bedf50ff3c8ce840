ref_include = include_directories('include')

ref_library = both_libraries(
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
  version: library_version,
  install: true,
)

# The tools link statically, so that an installation can be moved.
ref_dep = declare_dependency(
  link_with: ref_library.get_static_lib(),
  include_directories: ref_include,
  dependencies: libm,
)
shared_ref_dep = declare_dependency(link_with: ref_library, include_directories: ref_include)
meson.override_dependency('classay-ref', ref_dep, static: true)
meson.override_dependency('classay-ref', shared_ref_dep, static: false)

pkgconfig.generate(ref_library, description: 'Plain-C oracles of dot, reduce by key, heat and Equihash')
install_subdir('include/classay', install_dir: get_option('includedir'))
