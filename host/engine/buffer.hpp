#pragma once

#include <sys/mman.h>

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <vector>

namespace eiv::engine {

/// Vectorised sums change with alignment, so whatever is summed starts on a cache line.
inline constexpr int buffer_alignment = 64;

/// Asks for huge pages for a large array. Otherwise its page faults take longer than filling it.
template <class T>
struct Allocator : boost::alignment::aligned_allocator<T, buffer_alignment> {
  template <class U>
  struct rebind {
    using other = Allocator<U>;
  };

  T* allocate(std::size_t count) {
    constexpr std::size_t huge_page = std::size_t{1} << 21U;
    T* const memory = boost::alignment::aligned_allocator<T, buffer_alignment>::allocate(count);
    if (const std::size_t bytes = count * sizeof(T); bytes >= 2 * huge_page) {
      const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
      madvise(reinterpret_cast<char*>(memory) + skipped, bytes - skipped, MADV_HUGEPAGE);
    }
    return memory;
  }
};

/// Aligned memory that `resize` leaves unwritten.
template <class T = double>
using Buffer = std::vector<T, boost::noinit_adaptor<Allocator<T>>>;

}  // namespace eiv::engine
