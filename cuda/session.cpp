#include "session.hpp"

#include <mutex>
#include <thread>

namespace eiv::cuda {

Session::Session(const Card& card) : card_(card) {
  check(cudaSetDevice(card.index), "opening the card");
  const auto create = [](auto& owner) {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "creating a stream");
    owner.reset(made);
  };
  std::ranges::for_each(streams_, create);
  create(stop_stream_);
  signals_.reserve(branches);
}

void Session::begin(const RunOptions& run, std::int64_t solves) {
  check(cudaSetDevice(card_.index), "opening the card");
  monitor_ = std::make_unique<engine::Monitor>(run, solves);
  branch_ = 0;
  zero(signals(), branches);
  // Otherwise this could come after a request to stop, and undo it.
  check(cudaStreamSynchronize(stream()), "clearing memory");
}

void Session::wait() {
  // Most waits are shorter than the shortest sleep.
  const auto sleep_after = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  for (int idle = 0; idle < branches;) {
    try {
      if (monitor_->stopped(0)) throw Interrupted();
    } catch (...) {
      stop();
    }
    const cudaError_t status = cudaStreamQuery(streams_.at(idle).get());
    if (status != cudaErrorNotReady) {
      check(status, "running a kernel");
      ++idle;
    } else if (std::chrono::steady_clock::now() > sleep_after) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
}

void Session::side_by_side(const std::function<void(int)>& enqueue) {
  wait();
  for (branch_ = 0; branch_ < branches; ++branch_) enqueue(branch_);
  branch_ = 0;
  wait();
}

/// Called while an exception is handled, which goes on once the kernels have ended.
void Session::stop() {
  static constexpr int yes = 1;
  for (Signals& own : std::span(signals_.data(), branches)) {
    check(cudaMemcpyAsync(&own.stop, &yes, sizeof yes, cudaMemcpyHostToDevice, stop_stream_.get()),
          "stopping a kernel");
  }
  check(cudaStreamSynchronize(stop_stream_.get()), "stopping a kernel");
  for (const auto& own : streams_) check(cudaStreamSynchronize(own.get()), "stopping a kernel");
  throw;
}

void Session::copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  // A copy of pageable memory blocks the host, so it goes in pieces between which we can stop.
  constexpr std::size_t piece = std::size_t{1} << 28U;
  const bool to_host = kind == cudaMemcpyDeviceToHost;
  for (std::size_t done = 0; done < bytes; done += piece) {
    if (to_host || done > 0) wait();
    check(cudaMemcpyAsync(static_cast<char*>(to) + done, static_cast<const char*>(from) + done,
                          std::min(piece, bytes - done), kind, stream()),
          "copying memory");
  }
  if (to_host) check(cudaStreamSynchronize(stream()), "copying memory");
}

void Session::add_time(const char* name, std::chrono::duration<double> time) const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  (*card_.times)[name] += time.count();
}

double Session::budget() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring free memory");
  return 0.4 * static_cast<double>(free);
}

cublasHandle_t Session::blas() {
  if (!blas_) {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made), "starting cuBLAS");
    blas_.reset(made);
    check(cublasSetStream(made, stream()), "starting cuBLAS");
  }
  return blas_.get();
}

cusparseHandle_t Session::sparse() {
  if (!sparse_) {
    cusparseHandle_t made = nullptr;
    check(cusparseCreate(&made), "starting cuSPARSE");
    sparse_.reset(made);
    check(cusparseSetStream(made, stream()), "starting cuSPARSE");
  }
  return sparse_.get();
}

}  // namespace eiv::cuda
