# These need neither the tools nor a test library.
relaxed = cc.get_supported_arguments(
  '-Wno-double-promotion',
  '-Wno-missing-field-initializers',
  '-Wno-unused-parameter',
)

sabotaged = '''
  malloc calloc realloc free clGetPlatformIDs clGetDeviceIDs clGetPlatformInfo clGetDeviceInfo
  clGetCommandQueueInfo clGetMemObjectInfo clGetProgramBuildInfo clGetKernelWorkGroupInfo
  clCreateContext clCreateCommandQueue clCreateBuffer clCreateProgramWithSource clCreateKernel
  clBuildProgram clSetKernelArg clEnqueueNDRangeKernel clEnqueueMarkerWithWaitList
  clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueFillBuffer
  clEnqueueMapBuffer clEnqueueUnmapMemObject clFlush clFinish clRetainContext clRetainCommandQueue
  clRetainMemObject clReleaseContext clReleaseCommandQueue clReleaseMemObject clReleaseProgram
  clReleaseKernel clReleaseEvent clGetExtensionFunctionAddressForPlatform
'''.split()
faults = executable(
  'faults',
  'faults.c',
  'operations.c',
  'saboteur.c',
  c_args: relaxed,
  link_args: '-Wl,--wrap=' + ',--wrap='.join(sabotaged),
  dependencies: classay_dep,
)
foreach queue : ['ordered', 'unordered']
  test('faults-' + queue, faults, args: queue, env: test_environment, timeout: 1800)
endforeach

test(
  'threads',
  executable(
    'threads',
    'operations.c',
    'threads.c',
    c_args: relaxed,
    dependencies: [shared_classay_dep, dependency('threads')],
  ),
  env: test_environment,
  timeout: 1800,
)
