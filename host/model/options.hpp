// Checks of the options that fits and studies share, and the choice of where Γ is read.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "eiv/core/program.hpp"
#include "eiv/run.hpp"

namespace eiv::model {

/// In the order of `Device`.
inline constexpr std::array<std::string_view, 3> device_names{"auto", "cpu", "cuda"};

/// In the order of `GammaSource`.
inline constexpr std::array<std::string_view, 3> gamma_names{"auto", "stored", "data"};

inline constexpr int max_threads = 4096;

/// Both throw `InputError`.
void check(const SolverOptions& options);
void check(const RunOptions& options);

/// Throws `InputError` where a solve on all p rows and columns is asked for and cannot fit in
/// memory.
void check_size(const SolverOptions& options, int p);

/// The same for an error model that needs a stored matrix on so many covariates.
void check_matrix_fits(int p);

/// Whether to form the p × p matrix for so many fits on one data set. Throws `InputError` if that
/// is asked for and cannot fit in memory.
bool stores_gamma(GammaSource source, std::int64_t n, int p, std::size_t fits);

/// Whether ZᵀZ is so much larger than Z that a card should form it for itself, and keep it.
bool left_to_card(std::int64_t n, int p);

}  // namespace eiv::model
