// All that needs NVIDIA's compiler. The tests' emulator has its own file of this name, and compiles
// every other file of the back end unchanged.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstddef>

// The solver's loop is larger than the instruction cache, so loops are unrolled no further than
// said.
#define EIV_PRAGMA(text) _Pragma(#text)
#define EIV_UNROLL(times) EIV_PRAGMA(unroll(times))

namespace eiv::cuda {

/// The block's dynamic shared memory. No kernel has any other.
__device__ inline std::byte* shared_memory() {
  extern __shared__ double memory[];  // NOLINT(*-avoid-c-arrays): CUDA's own syntax
  return reinterpret_cast<std::byte*>(memory);
}

template <class... Arguments>
cudaError_t start_kernel(void (*kernel)(Arguments...), unsigned blocks, unsigned lanes,
                         std::size_t shared_bytes, cudaStream_t stream, Arguments... arguments) {
  std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(blocks), dim3(lanes),
                          addresses.data(), shared_bytes, stream);
}

}  // namespace eiv::cuda
