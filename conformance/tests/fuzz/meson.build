# Each has a file here, a row in parsers.c, and a folder in samples/.
parsers = ['baseline', 'case_id', 'grades', 'headers', 'npy', 'results', 'rubric', 'vectors', 'world']

sources = ['mutate.c', 'parsers.c', 'well_formed.c']
foreach parser : parsers
  sources += parser + '_fuzz.c'
endforeach
properties = static_library('properties', sources, c_args: relaxed, dependencies: conformance_dep)

replay = executable('replay', 'replay.c', link_with: properties, dependencies: conformance_dep)
foreach parser : parsers
  test(
    'fuzz_' + parser,
    replay,
    args: [parser, meson.current_source_dir() / 'samples' / parser],
    suite: 'fuzz',
    timeout: 1800,
  )
endforeach

# For .ci/fuzz, which has Clang build it.
executable(
  'fuzzer',
  'fuzzer.c',
  link_args: '-fsanitize=fuzzer',
  link_with: properties,
  dependencies: conformance_dep,
  build_by_default: false,
)
