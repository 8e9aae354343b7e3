#include "model/options.hpp"

#include <fmt/format.h>

#include "data/limits.hpp"
#include "eiv/error.hpp"

std::string_view eiv::name(Device device) {
  return model::device_names.at(static_cast<std::size_t>(device));
}

namespace eiv::model {
namespace {

/// Columns up to which ZᵀZ is always formed.
constexpr int small = 512;

double matrix_bytes(int p) { return static_cast<double>(sizeof(double)) * p * p; }

void require_memory(double bytes, int p, std::string_view option) {
  const double memory = data::installed_memory();
  if (bytes <= memory) return;
  throw InputError(fmt::format(
      "{} needs {:.1f} GB for {} covariates, and this machine has {:.1f} GB: leave the option out",
      option, bytes / 1e9, p, memory / 1e9));
}

}  // namespace

void check(const SolverOptions& options) {
  // Below the first, rounding in the certificate itself decides the status.
  constexpr double tightest = 1e-10;
  constexpr double loosest = 0.1;
  const bool in_range = options.tolerance >= tightest && options.tolerance <= loosest;
  if (!in_range) {
    throw InputError(fmt::format("--tolerance is {}, but must be between {} and {}",
                                 options.tolerance, tightest, loosest));
  }
  if (options.max_iterations < 1) {
    throw InputError(
        fmt::format("--max-iterations is {}, but must be at least 1", options.max_iterations));
  }
}

void check(const RunOptions& options) {
  if (options.threads < 0 || options.threads > max_threads) {
    throw InputError(
        fmt::format("--threads is {}, but must be between 1 and {}, or 0 for all cores",
                    options.threads, max_threads));
  }
}

void check_size(const SolverOptions& options, int p) {
  // The block of Γ, and the finisher's matrix and its factor.
  if (!options.working_sets) require_memory(3 * matrix_bytes(p), p, "--no-working-sets");
}

void check_matrix_fits(int p) {
  // The matrix, ZᵀZ and D̂.
  const double bytes = 3 * matrix_bytes(p);
  if (bytes <= data::installed_memory()) return;
  throw InputError(fmt::format(
      "missing cells and correlated errors need {:.1f} GB for {} covariates, and this machine has "
      "{:.1f} GB: use fewer columns, or complete ones with an error variance for each",
      bytes / 1e9, p, data::installed_memory() / 1e9));
}

bool stores_gamma(GammaSource source, std::int64_t n, int p, std::size_t fits) {
  const double bytes = matrix_bytes(p);
  if (source == GammaSource::stored) require_memory(bytes, p, "--gamma stored");
  if (source != GammaSource::automatic) return source == GammaSource::stored;
  // Forming the matrix costs as much as one sparse fit that reads Z for every 40 columns or so. A
  // dense answer needs most of the matrix anyway, so a small one is formed even for a single fit.
  constexpr std::size_t columns_per_fit = 40;
  constexpr int small_if_tall = 2048;
  // The limit is a constant, since the digits of a result must not depend on the machine's memory.
  constexpr double largest_bytes = 2e9;
  const bool repaid = static_cast<std::size_t>(p) <= columns_per_fit * fits;
  return p <= (p <= n ? small_if_tall : small) || (repaid && (p <= n || bytes <= largest_bytes));
}

bool left_to_card(std::int64_t n, int p) { return p > n && p > small; }

}  // namespace eiv::model
