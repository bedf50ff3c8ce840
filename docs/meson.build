if is_variable('classay')
  install_man(configure_file(input: 'classay.1.in', output: 'classay.1', configuration: {'VERSION': meson.project_version()}))
  foreach name : coursework_names
    install_symlink(name + '.1', pointing_to: 'classay.1', install_dir: get_option('mandir') / 'man1')
  endforeach
endif

if wants_tests.disabled()
  subdir_done()
endif

foreach name : ['dot', 'reduce', 'heat', 'equihash']
  test(
    'example-' + name,
    executable('example-' + name, 'examples' / name + '.c', dependencies: shared_classay_dep),
    env: test_environment,
    timeout: 300,
  )
endforeach
