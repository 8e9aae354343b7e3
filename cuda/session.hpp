// One thread's use of a card: streams, the libraries' handles, and the way to stop its kernels.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <span>

#include "card.hpp"
#include "engine/parallel.hpp"
#include "memory.hpp"

namespace eiv::cuda {

/// What the host and all running blocks of one kernel share.
struct Signals {
  unsigned long long next_task = 0;
  int stop = 0;
};

class Session {
 public:
  static constexpr int branches = 5;

  explicit Session(const Card& card);

  /// Begins a call on the calling thread, which is to report so many solves.
  void begin(const RunOptions& run, std::int64_t solves);
  engine::Monitor& monitor() { return *monitor_; }

  /// Until the streams are idle. On an interrupt, stops their kernels and throws `Interrupted`.
  void wait();

  /// Calls `enqueue(branch)` for each branch. Their work runs at once, after all earlier work and
  /// before all later. Only the first may run out of memory.
  void side_by_side(const std::function<void(int)>& enqueue);

  /// `from` may be reused at once.
  template <class T>
  void upload(T* to, const T* from, std::size_t count) {
    copy(to, from, count * sizeof(T), cudaMemcpyHostToDevice);
  }
  /// Waits for all earlier work.
  template <class T>
  void download(T* to, const T* from, std::size_t count) {
    copy(to, from, count * sizeof(T), cudaMemcpyDeviceToHost);
  }
  template <class T>
  void copy_on_card(T* to, const T* from, std::size_t count) {
    copy(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice);
  }
  template <class T>
  T* put(DeviceArray<T>& to, std::span<const T> from) {
    upload(to.reserve(from.size()), from.data(), from.size());
    return to.data();
  }
  template <class T>
  void zero(T* to, std::size_t count) {
    check(cudaMemsetAsync(to, 0, count * sizeof(T), stream()), "clearing memory");
  }
  /// Room for structs that kernels write. No kernel writes their padding, and compute-sanitizer
  /// reports any copy of unwritten bytes, so all bits are set first.
  template <class T>
  T* blank(DeviceArray<T>& array, std::size_t count) {
    check(cudaMemsetAsync(array.reserve(count), 0xFF, count * sizeof(T), stream()),
          "clearing memory");
    return array.data();
  }

  /// Runs `enqueue`, and times its work if the card asks for that.
  template <class Enqueue>
  void timed(const char* name, Enqueue enqueue) {
    if (card_.times == nullptr) return enqueue();
    wait();
    const auto start = std::chrono::steady_clock::now();
    enqueue();
    wait();
    add_time(name, std::chrono::steady_clock::now() - start);
  }

  /// The bytes that one batch may plan for. Two sessions fit together, with room for scratch.
  [[nodiscard]] static double budget();

  [[nodiscard]] const Card& card() const { return card_; }
  [[nodiscard]] cudaStream_t stream() const { return streams_.at(branch_).get(); }
  [[nodiscard]] Signals* signals() const { return signals_.data() + branch_; }
  cublasHandle_t blas();
  cusparseHandle_t sparse();

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
  void add_time(const char* name, std::chrono::duration<double> time) const;
  [[noreturn]] void stop();

  Card card_;
  std::array<Owned<cudaStream_t, cudaStreamDestroy>, branches> streams_;
  int branch_ = 0;
  Owned<cudaStream_t, cudaStreamDestroy> stop_stream_;  ///< Overtakes a running kernel.
  Owned<cublasHandle_t, cublasDestroy_v2> blas_;
  Owned<cusparseHandle_t, cusparseDestroy> sparse_;
  DeviceArray<Signals> signals_;
  std::unique_ptr<engine::Monitor> monitor_;
};

}  // namespace eiv::cuda
