#include <algorithm>
#include <cmath>

#include "backend/suite.hpp"
#include "support/transposed.hpp"

namespace eiv::test {
namespace {

std::vector<engine::Moments> moments_of(const std::vector<Instance>& instances,
                                        engine::MomentOptions options, int threads = 0) {
  std::vector<engine::DataView> views;
  views.reserve(instances.size());
  for (const auto& one : instances) views.push_back({one.n, one.p, one.z.data(), one.y.data()});
  std::vector<engine::Moments> out(views.size());
  backend().moments(views, options, {.threads = threads}, out);
  return out;
}

/// Columns with means of `offset`.
Instance data(int n, int p, double offset = 3) {
  std::mt19937_64 random(n + p);
  std::normal_distribution normal(offset);
  Instance out;
  out.n = n;
  out.p = p;
  out.z.resize(static_cast<std::size_t>(n) * p);
  out.y.resize(n);
  for (auto* values : {&out.z, &out.y})
    std::ranges::generate(*values, [&] { return normal(random); });
  return out;
}

void expect_plain_sums(const Instance& in, engine::MomentOptions options,
                       const engine::Moments& m) {
  // Column p is y.
  const auto column = [&](int j) { return j < in.p ? &in.z[j * in.n] : in.y.data(); };
  std::vector<long double> centre(in.p + 1);
  for (int j = 0; j <= in.p && options.centred; ++j) {
    for (int i = 0; i < in.n; ++i) centre[j] += column(j)[i];
    centre[j] /= in.n;
  }
  const auto near = [&](double found, int j, int l) {
    long double total = 0;
    for (int i = 0; i < in.n; ++i) total += (column(j)[i] - centre[j]) * (column(l)[i] - centre[l]);
    return std::abs(found - total) <= 1e-11 * in.n;
  };
  ASSERT_EQ(m.n, in.n);
  ASSERT_EQ(std::ssize(m.zz), options.cross ? in.p * in.p : 0);
  EXPECT_NEAR(m.y_centre, centre[in.p], 1e-14 * (1 + std::abs(m.y_centre)));
  EXPECT_TRUE(near(m.yy, in.p, in.p));
  for (int j = 0; j < in.p; ++j) {
    ASSERT_NEAR(m.z_centre[j], centre[j], 1e-14 * (1 + std::abs(m.z_centre[j])));
    ASSERT_TRUE(near(m.z_squares[j], j, j) && near(m.zy[j], j, in.p)) << j;
    for (int l = 0; l < in.p && options.cross; ++l) ASSERT_TRUE(near(m.zz[j * in.p + l], j, l));
  }
}

TEST(Moments, EqualPlainSumsForABatchOfAnyShapes) {
  const std::vector batch{data(1, 1), data(33, 7), data(33, 7, -1), data(scaled(1001, 101), 3),
                          data(5, scaled(801, 67))};
  for (const bool centred : {true, false}) {
    for (const bool cross : {true, false}) {
      const auto found = moments_of(batch, {centred, cross});
      for (std::size_t s = 0; s < batch.size(); ++s) {
        expect_plain_sums(batch[s], {centred, cross}, found[s]);
      }
    }
  }
}

TEST(Moments, StayAccurateWhenTheMeansDwarfTheSpread) {
  const auto far = data(50, 4, 1e8);
  expect_plain_sums(far, {}, moments_of({far}, {})[0]);
}

TEST(Moments, OfAConstantColumnAreZero) {
  auto constant = data(49, 2);
  std::fill_n(constant.z.begin(), 49, 0.1);
  EXPECT_LE(moments_of({constant}, {})[0].z_squares[0], 49 * std::pow(0.1 * 4e-16, 2));
}

TEST(Moments, HaveTheSameDigitsOnAnyNumberOfThreads) {
  if (backend().device() != Device::cpu) GTEST_SKIP() << "threads are the CPU's";
  for (const auto& shape : {data(50, 900), data(40'000, 20)}) {
    const auto one = moments_of({shape}, {}, 1)[0];
    const auto three = moments_of({shape}, {}, 3)[0];
    EXPECT_TRUE(one.zz == three.zz && one.zy == three.zy);
  }
}

TEST(Moments, OfVeryManyRowsEqualPlainSums) {
  const auto tall = data(scaled(70'001, 301), 13);
  for (const bool centred : {true, false}) {
    expect_plain_sums(tall, {centred, true}, moments_of({tall}, {centred, true})[0]);
  }
}

TEST(Moments, OfDataByRowsArePlainSumsToo) {
  for (const auto& [n, p] :
       {std::pair{1, 3}, {scaled(401, 7), scaled(390, 5)}, {scaled(17'000, 70), 2}}) {
    const Instance in = data(n, p, 1e3);
    const std::vector<double> rows = by_rows(in.z, n);
    const engine::DataView view{n, p, rows.data(), in.y.data(), true};
    engine::Moments found;
    backend().moments({&view, 1}, {}, {}, {&found, 1});
    expect_plain_sums(in, {}, found);
  }
}

}  // namespace
}  // namespace eiv::test
