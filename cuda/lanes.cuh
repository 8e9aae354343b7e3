// The loops and reductions of a team that is one block of threads. See eiv/core/team.hpp.
#pragma once

#include "card.hpp"
#include "eiv/core/team.hpp"
#include "platform.cuh"
#include "session.hpp"

namespace eiv::cuda {

/// With `OneWarp` the block is known to be a single warp, whose barriers cost next to nothing.
template <bool OneWarp>
class Lanes {
  static constexpr int most_totals = 16;

 public:
  static constexpr int most_lanes = OneWarp ? warp_lanes : most_block_lanes;
  /// The start of the shared memory, through which warps exchange their totals.
  static constexpr std::size_t reserved_bytes =
      OneWarp ? 0 : most_lanes / warp_lanes * most_totals * sizeof(double);

  __device__ explicit Lanes(Signals* signals) : signals_(signals) {}

  EIV_SHARED static constexpr int padded(int n) { return n; }
  /// With an odd stride a row, too, lies in different banks of the shared memory.
  EIV_SHARED static constexpr int stride(int rows) { return rows | 1; }

  __device__ static int lane() { return static_cast<int>(threadIdx.x); }
  __device__ static int lanes() { return OneWarp ? warp_lanes : static_cast<int>(blockDim.x); }
  __device__ static std::byte* shared_scratch() { return shared_memory() + reserved_bytes; }

  __device__ static void barrier() {
    if constexpr (OneWarp) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  /// This lane's share of the indices below n, with no barrier.
  template <class Index, class F>
  __device__ static void share(Index n, F f) {
    EIV_UNROLL(1)
    for (Index i = lane(); i < n; i += lanes()) f(i);
  }

  template <class F>
  __device__ static void each(int n, F f) {
    barrier();
    share(n, f);
    barrier();
  }
  template <class F>
  __device__ static void each_index(int n, F f) {
    each(n, f);
  }

  template <class F>
  __device__ static auto sums(int n, F f) {
    return reduce(n, f, [](auto total, auto value) { return total + value; });
  }
  template <class F>
  __device__ static auto sums_of_indices(int n, F f) {
    return sums(n, f);
  }
  /// `core::sum` for code that is the card's alone, from which nvcc refuses to deduce that one's
  /// type.
  template <class F>
  __device__ static auto total(int n, F f) {
    return sums(n, [&](int i) { return std::array{f(i)}; })[0];
  }
  template <class F>
  __device__ static auto maxima(int n, F f) {
    return reduce(n, f, [](auto total, auto value) { return core::max(value, total); });
  }

  /// The value that a lane of this warp has. The whole warp must ask.
  template <class T>
  __device__ static T of_lane(int source, T value) {
    return __shfl_sync(whole_warp, value, source);
  }

  /// Runs `f` on one lane, and gives every lane its result.
  template <class F>
  __device__ static auto broadcast(F f) {
    decltype(f()) value{};
    barrier();
    if (lane() == 0) value = f();
    if constexpr (OneWarp) {
      barrier();
      return of_lane(0, value);
    } else {
      auto* const slot = reinterpret_cast<decltype(value)*>(shared_memory());
      if (lane() == 0) *slot = value;
      barrier();
      return *slot;
    }
  }

  __device__ bool interrupted() const {
    return broadcast([&] { return *static_cast<volatile int*>(&signals_->stop); }) != 0;
  }

  /// The next task in the kernel's queue.
  __device__ std::int64_t claim() const {
    return static_cast<std::int64_t>(
        broadcast([&] { return atomicAdd(&signals_->next_task, 1ULL); }));
  }

 private:
  static constexpr unsigned whole_warp = 0xFFFFFFFFU;

  /// Every lane gets the same bits, on which the team's common control flow depends: both partners
  /// of an exchange combine the same two numbers, and all add the warps' totals in one order.
  template <class F, class Combine>
  __device__ static auto reduce(int n, F f, Combine combine) {
    using Totals = decltype(f(0));
    static_assert(sizeof(Totals) <= most_totals * sizeof(double));
    const auto add = [&](Totals& to, const Totals& values) {
      for (std::size_t c = 0; c < to.size(); ++c) to[c] = combine(to[c], values[c]);
    };
    Totals totals{};
    barrier();
    share(n, [&](int i) { add(totals, f(i)); });
    EIV_UNROLL(1)
    for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
      for (auto& total : totals)
        total = combine(total, __shfl_xor_sync(whole_warp, total, distance));
    }
    if (lanes() == warp_lanes) {
      barrier();
      return totals;
    }
    auto* const of_warp = reinterpret_cast<Totals*>(shared_memory());
    if (lane() % warp_lanes == 0) of_warp[lane() / warp_lanes] = totals;
    barrier();
    totals = of_warp[0];
    EIV_UNROLL(1)
    for (int warp = 1; warp < lanes() / warp_lanes; ++warp) add(totals, of_warp[warp]);
    return totals;
  }

  Signals* signals_;
};

}  // namespace eiv::cuda
