// Moments of data in the host's memory.
#include <optional>

#include "backend.hpp"
#include "columns.hpp"
#include "engine/modules.hpp"

namespace eiv::cuda {
namespace {

using engine::DataView;
using engine::Moments;

/// Some rows of each data set.
struct Rows {
  std::int64_t first = 0;
  int count = 0;
};

/// Zᵀ in compressed rows, if it is sparse enough for that to pay.
class SparseCopy {
 public:
  std::optional<SparseRows> make(Session& session, const DataView& data, Rows rows) {
    // cuSPARSE loads a number for each product, and cuBLAS one for every few dozen.
    constexpr double densest = 0.02;
    const double most = std::min(densest * rows.count * data.p, 2e9);
    std::vector<int> starts{0};
    std::vector<int> indices;
    std::vector<double> values;
    for (int j = 0; j < data.p; ++j) {
      const double* const column = data.z + j * data.n + rows.first;
      for (int i = 0; i < rows.count; ++i) {
        if (column[i] == 0) continue;
        indices.push_back(i);
        values.push_back(column[i]);
      }
      // A column that is mostly zero has a mean below its spread, so centring cancels no digits.
      const std::int64_t filled = std::ssize(values) - starts.back();
      if (2 * filled > rows.count || static_cast<double>(values.size()) > most) return {};
      starts.push_back(static_cast<int>(values.size()));
    }
    return SparseRows{data.p,
                      rows.count,
                      starts.back(),
                      session.put<int>(starts_, starts),
                      session.put<int>(indices_, indices),
                      session.put<double>(values_, values)};
  }

 private:
  DeviceArray<int> starts_;
  DeviceArray<int> indices_;
  DeviceArray<double> values_;
};

void download(Session& session, const MomentsView& view, std::span<Moments> out) {
  const std::size_t p = view.centred.p;
  const auto fetch = [&](const double* from, std::size_t each) {
    std::vector<double> values(out.size() * each);
    session.download(values.data(), from, values.size());
    return values;
  };
  const std::vector<double> centres = fetch(view.centres, p + 1);
  const std::vector<double> squares = fetch(view.squares, p + 1);
  const std::vector<double> zy = fetch(view.zy, p);
  for (std::size_t set = 0; set < out.size(); ++set) {
    Moments& moments = out[set];
    const std::size_t first = set * (p + 1);
    moments.n = view.centred.n;
    moments.z_centre.assign(&centres[first], &centres[first + p]);
    moments.y_centre = centres[first + p];
    moments.z_squares.assign(&squares[first], &squares[first + p]);
    moments.yy = squares[first + p];
    moments.zy.assign(zy.data() + set * p, zy.data() + (set + 1) * p);
    moments.zz.resize(p * p);
    session.download(moments.zz.data(), view.zz + set * p * p, p * p);
  }
}

/// Data sets of one shape, all at once.
void form(Session& session, std::span<const DataView> data, Rows rows,
          engine::MomentOptions options, std::span<Moments> out) {
  const std::size_t n = rows.count;
  const std::size_t p = data[0].p;
  DeviceArray<double> z;
  DeviceArray<double> y;
  z.reserve(data.size() * n * p);
  y.reserve(data.size() * n);
  // Whole columns lie end to end, and go in one copy.
  const std::size_t together = rows.count == data[0].n ? p : 1;
  for (std::size_t set = 0; set < data.size(); ++set) {
    session.upload(y.data() + set * n, data[set].y + rows.first, n);
    if (data[set].by_rows) {
      upload_transposed(session, z.data() + set * p * n, data[set].z + rows.first * p, rows.count,
                        data[0].p);
      continue;
    }
    for (std::size_t j = 0; j < p; j += together) {
      session.upload(z.data() + (set * p + j) * n, data[set].z + j * data[set].n + rows.first,
                     together * n);
    }
  }
  SparseCopy copy;
  const bool may_be_sparse =
      data.size() == 1 && !data[0].by_rows && data[0].p <= session.card().widest_sparse_product;
  const auto sparse = may_be_sparse ? copy.make(session, data[0], rows) : std::nullopt;
  CardMoments moments;
  const DataSets sets{rows.count, data[0].p, std::ssize(data), z.data(), y.data()};
  download(session, moments.form(session, sets, options, sparse ? &*sparse : nullptr), out);
}

/// One data set, in as few pieces as the card's memory allows.
void form_by_rows(Session& session, const DataView& data, engine::MomentOptions options,
                  Moments& out) {
  const double row_bytes = 2 * sizeof(double) * (data.p + 1.0);
  in_batches(data.n, row_bytes, Session::budget(), [&](std::int64_t first, std::int64_t count) {
    Moments piece;
    form(session, {&data, 1}, {first, static_cast<int>(count)}, options,
         {first == 0 ? &out : &piece, 1});
    out.merge(piece);
  });
}

}  // namespace

void CardBackend::moments(std::span<const DataView> data, engine::MomentOptions options,
                          const RunOptions& run, std::span<Moments> out) const {
  // Without ZᵀZ this is one pass over Z, which takes less than sending it.
  if (!options.cross) return engine::cpu_backend().moments(data, options, run, out);
  Session session(card_);
  session.begin(run, 0);
  while (!data.empty()) {
    const DataView& shape = data[0];
    const auto differs = [&](const DataView& set) { return set.n != shape.n || set.p != shape.p; };
    const std::int64_t alike = std::ranges::find_if(data, differs) - data.begin();
    const auto n = static_cast<double>(shape.n);
    const double bytes =
        sizeof(double) * n * (shape.p + 1) + CardMoments::bytes(n, shape.p, options);
    in_batches(alike, bytes, Session::budget(), [&](std::int64_t first, std::int64_t count) {
      if (count == 1) return form_by_rows(session, data[first], options, out[first]);
      form(session, data.subspan(first, count), {0, static_cast<int>(shape.n)}, options,
           out.subspan(first, count));
    });
    data = data.subspan(alike);
    out = out.subspan(alike);
  }
  session.monitor().finish();
}

}  // namespace eiv::cuda
