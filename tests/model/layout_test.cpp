// Data by rows give the answers of the same data by columns.
#include <gtest/gtest.h>

#include <cmath>

#include "model/sample.hpp"
#include "support/transposed.hpp"

namespace eiv::test {
namespace {

constexpr std::size_t n = 83;
constexpr std::size_t p = 31;

void expect_the_same(const Sample& sample, const FitOptions& options) {
  const std::vector<double> rows = by_rows(sample.z, n);
  const FitResult expected = fit(sample.data(), options);
  const FitResult found = fit({.z = rows, .y = sample.y, .by_rows = true}, options);
  ASSERT_FALSE(expected.coefficients.empty());
  EXPECT_EQ(found.notes, expected.notes);
  EXPECT_NEAR(found.intercept, expected.intercept, 1e-4);
  for (std::size_t j = 0; j < p; ++j) EXPECT_NEAR(dense(found, p)[j], dense(expected, p)[j], 1e-4);
}

TEST(Layout, ChangesNoFitWhateverReadsTheRows) {
  for (unsigned way = 0; way < 64; ++way) {
    SCOPED_TRACE(way);
    const auto has = [&](unsigned bit) { return (way >> bit & 1U) != 0; };
    Sample sample = drawn(way, n, p);
    for (std::size_t at = 5; has(0) && at < sample.z.size(); at += 37) sample.z[at] = NAN;
    FitOptions options{.method = has(1) ? "conic" : "auto",
                       .error = {.sd = {0.2}},
                       .intercept = has(2),
                       .gamma = has(3) ? GammaSource::data : GammaSource::stored};
    if (has(5)) options.method = "corrected-lasso";
    if (has(4)) options.prior.unpenalized = {7};
    expect_the_same(sample, options);
  }
}

TEST(Layout, AMatrixByRowsIsBorrowedOnlyInPlace) {
  const Sample sample = drawn(1, n, p);
  const std::vector<double> rows = by_rows(sample.z, n);
  const Frame z{.parts = {Frame::Numbers{rows.data(), n, p, p, 1}}};
  const Frame y{.parts = {Frame::Numbers{sample.y.data(), n}}};
  const Dataset borrowed = read_dataset(z, y, {.response = "", .in_place = true});
  EXPECT_EQ(borrowed.z.data(), rows.data());
  EXPECT_TRUE(borrowed.data().by_rows);
  EXPECT_TRUE(std::ranges::equal(read_dataset(z, y).z, sample.z));

  const std::vector<Replicates> pair{{"both", {"z2", "z3"}}};
  EXPECT_TRUE(std::ranges::equal(average_readings(borrowed, pair).dataset.z,
                                 average_readings(read_dataset(z, y), pair).dataset.z));
}

}  // namespace
}  // namespace eiv::test
