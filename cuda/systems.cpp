#include "systems.hpp"

#include <set>

#include "columns.hpp"

namespace eiv::cuda {
namespace {

using core::System;

/// Calls `visit(pointer, length)` for each array of a system but its matrix.
template <class Visit>
void for_each_vector(System& system, Visit visit) {
  const auto p = static_cast<std::size_t>(system.p);
  for (auto* vector : {&system.centre, &system.scale, &system.correction, &system.b}) {
    if (*vector != nullptr) visit(*vector, p);
  }
  if (system.rank > 0) visit(system.eliminated, 2 * p * system.rank);
  if (system.region.present()) visit(system.region.values, system.region.size());
}

}  // namespace

CardSystems::MatrixKey CardSystems::key_of(const System& system) {
  if (system.cross != nullptr) return {system.cross, nullptr, system.p, system.p, false};
  return {system.z, system.centre, system.n, system.p, system.by_rows};
}

int CardSystems::add(const System& system) {
  const auto [found, fresh] = indices_.try_emplace(&system, static_cast<int>(systems_.size()));
  if (!fresh) return found->second;
  systems_.push_back(system);
  if (system.cross != nullptr) systems_.back().centre = nullptr;
  for_each_vector(systems_.back(), [&](const double*, std::size_t size) { vector_cells_ += size; });
  const MatrixKey key = key_of(system);
  if (matrices_.try_emplace(key, matrix_cells_).second)
    matrix_cells_ += std::get<2>(key) * system.p;
  return found->second;
}

double CardSystems::bytes() const {
  return static_cast<double>(sizeof(double) * (matrix_cells_ + vector_cells_) +
                             sizeof(System) * systems_.size());
}

const System* CardSystems::upload(Session& session, std::size_t solves) {
  double* const matrices = matrix_memory_.reserve(matrix_cells_);
  vector_memory_.reserve(vector_cells_);
  for (const auto& [key, start] : matrices_) {
    const auto& [matrix, centre, rows, columns, by_rows] = key;
    if (by_rows) {
      upload_transposed(session, matrices + start, matrix, static_cast<int>(rows), columns);
    } else {
      session.upload(matrices + start, matrix, rows * columns);
    }
  }

  // The vectors are short and many, so they go in one copy.
  std::vector<double> packed;
  std::map<double*, const System*> uncentred;
  for (System& system : systems_) {
    double* const matrix = matrices + matrices_.at(key_of(system));
    (system.cross != nullptr ? system.cross : system.z) = matrix;
    system.by_rows = false;
    if (system.centre != nullptr) uncentred.try_emplace(matrix, &system);
    for_each_vector(system, [&](const double*& vector, std::size_t size) {
      packed.insert(packed.end(), vector, vector + size);
      vector = vector_memory_.data() + packed.size() - size;
    });
  }
  session.put<double>(vector_memory_, packed);
  for (const auto& [z, system] : uncentred) {
    subtract_centres(session, z, static_cast<int>(system->n), system->p, system->centre);
  }
  form_cross(session, solves);
  return session.put<System>(system_memory_, systems_);
}

void CardSystems::form_cross(Session& session, std::size_t solves) {
  // A solve's passes over Z take as many multiplications as so many columns of ZᵀZ.
  constexpr std::size_t columns_per_solve = 8;
  const std::size_t each = solves / matrices_.size();
  std::map<const double*, std::size_t> starts;
  std::size_t cells = 0;
  for (const System& system : systems_) {
    const std::size_t p = system.p;
    if (system.cross != nullptr || !system.card_may_form) continue;
    if (p <= columns_per_solve * each && starts.try_emplace(system.z, cells).second) cells += p * p;
  }
  if (cells == 0 || static_cast<double>(sizeof(double) * cells) > Session::budget() / 2) return;
  cross_memory_.reserve(cells);
  std::set<const double*> formed;
  for (System& system : systems_) {
    if (!starts.contains(system.z)) continue;
    double* const cross = cross_memory_.data() + starts.at(system.z);
    const Matrices z{system.z, system.n, system.p};
    if (formed.insert(system.z).second) cross_products(session, z, z, 1, cross);
    system.cross = cross;
    system.z = nullptr;
  }
}

std::optional<System> CardSystems::shared() const {
  if (matrices_.size() != 1) return {};
  return systems_.front();
}

}  // namespace eiv::cuda
