# The CUDA back end. Tests link it as a library; the product loads it as the module cuda.so.
find_package(CUDAToolkit REQUIRED)
include(sources.cmake)

add_library(eiv_cuda STATIC ${cuda_kernels} ${cuda_host_sources})
target_include_directories(eiv_cuda PUBLIC . PRIVATE nvidia)
target_link_libraries(eiv_cuda PUBLIC
  eiv eiv_internal fmt::fmt CUDA::cudart_static CUDA::cublas CUDA::cusparse)
# nvcc stops at C++20, and so must every header that a kernel includes.
set_target_properties(eiv_cuda PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
# The shared mathematics uses std::array, whose members are constexpr but not marked for the card.
target_compile_options(eiv_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
# By default machine code is not compressed, and it is most of the module.
target_compile_options(eiv_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>)

eiv_add_module(cuda ${cuda_entry_point})
target_link_libraries(cuda PRIVATE eiv_cuda)
# An installation finds cuBLAS and cuSPARSE where the build did, if the system does not know them.
set_target_properties(cuda PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
