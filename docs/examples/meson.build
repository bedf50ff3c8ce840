# A project that uses classay, whether that is installed or lies in subprojects/.
project('examples', 'c', default_options: ['c_std=c11'])

classay = dependency('classay')
foreach name : ['dot', 'reduce', 'heat', 'equihash']
  test(name, executable(name, name + '.c', dependencies: classay), timeout: 120)
endforeach
