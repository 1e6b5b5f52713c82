// HIP's library, as far as moving data needs it, made of the stand-in for CUDA's. It poses as a gfx942.
#include <string.h>

#define FORWARD(hip, cuda)                                                                         \
  int cuda(long, long, long, long);                                                                \
  int hip(long a, long b, long c, long d) { return cuda(a, b, c, d); }
#define UNSUPPORTED(hip)                                                                           \
  int hip(void) { return 801; }

FORWARD(hipInit, cuInit)
FORWARD(hipGetDeviceCount, cuDeviceGetCount)
FORWARD(hipDeviceGet, cuDeviceGet)
FORWARD(hipDeviceGetName, cuDeviceGetName)
FORWARD(hipDeviceTotalMem, cuDeviceTotalMem_v2)
FORWARD(hipMalloc, cuMemAlloc_v2)
FORWARD(hipFree, cuMemFree_v2)
FORWARD(hipMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2)
FORWARD(hipMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2)
FORWARD(hipStreamCreateWithFlags, cuStreamCreate)
FORWARD(hipStreamSynchronize, cuStreamSynchronize)

UNSUPPORTED(hipDeviceGetLimit) UNSUPPORTED(hipDeviceSetLimit)
UNSUPPORTED(hipHostMalloc) UNSUPPORTED(hipHostFree) UNSUPPORTED(hipHostGetFlags)
UNSUPPORTED(hipMemcpyDtoDAsync) UNSUPPORTED(hipMemsetD8Async)
UNSUPPORTED(hipEventCreateWithFlags) UNSUPPORTED(hipEventRecord)
UNSUPPORTED(hipEventElapsedTime) UNSUPPORTED(hipEventDestroy)
UNSUPPORTED(hipModuleLoadDataEx) UNSUPPORTED(hipModuleGetFunction) UNSUPPORTED(hipModuleGetGlobal)
UNSUPPORTED(hipFuncGetAttribute) UNSUPPORTED(hipModuleLaunchKernel)
UNSUPPORTED(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)

int cuDevicePrimaryCtxRetain(void **context, int device), cuCtxSetCurrent(void *context);

int hipSetDevice(int device) {
  void *context;
  return cuDevicePrimaryCtxRetain(&context, device) || cuCtxSetCurrent(context);
}

int hipDeviceGetAttribute(int *value, int attribute, int device) {
  enum { MULTIPROCESSOR_COUNT = 63, PAGEABLE_MEMORY_ACCESS = 65 };
  *value = attribute == MULTIPROCESSOR_COUNT ? 304 : 0;
  return attribute != MULTIPROCESSOR_COUNT && attribute != PAGEABLE_MEMORY_ACCESS;
}

int hipGetDevicePropertiesR0600(char *properties, int device) {
  memset(properties, 'x', 1472);
  strcpy(properties + 1160, "gfx942:sramecc+:xnack-");
  return 0;
}

const char *hipGetErrorString(int status) { return "operation not supported"; }
