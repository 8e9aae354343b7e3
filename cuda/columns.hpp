// Moments of data sets that are already on the card.
#pragma once

#include "engine/moments.hpp"
#include "libraries.hpp"

namespace eiv::cuda {

/// Data sets of one shape, end to end.
struct DataSets {
  int n = 0;
  int p = 0;
  std::int64_t count = 0;
  const double* z = nullptr;
  const double* y = nullptr;
};

/// The fields of `engine::Moments` for each data set in turn.
struct MomentsView {
  DataSets centred;
  double* centres = nullptr;  ///< p + 1 values, the last for y.
  double* squares = nullptr;  ///< Likewise.
  double* zy = nullptr;
  double* zz = nullptr;  ///< Null if it was not asked for.
};

/// Keeps its memory from batch to batch.
class CardMoments {
 public:
  /// What a data set takes on the card, besides its data.
  static double bytes(double n, double p, engine::MomentOptions options);

  /// `sparse` may give Zᵀ of a single data set, none of whose columns is mostly filled.
  MomentsView form(Session& session, const DataSets& data, engine::MomentOptions options,
                   const SparseRows* sparse = nullptr);

 private:
  DeviceArray<double> z_, y_, centres_, squares_, zy_, zz_;
  DeviceArray<std::byte> workspace_;
};

/// Sends a matrix that lies by rows, and leaves it by columns.
void upload_transposed(Session& session, double* to, const double* from, int n, int p);

/// Subtracts its centre from each of the p columns of Z.
void subtract_centres(Session& session, double* z, int n, int p, const double* centres);

}  // namespace eiv::cuda
