// NumPy and Matrix Market files. The bytes are spelt out from each format's definition.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "data/tables.hpp"

namespace eiv::test {
namespace {

template <class T>
std::string bytes(const std::vector<T>& values, std::endian order = std::endian::little) {
  std::string out;
  for (const T value : values) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) std::ranges::reverse(raw);
    out.append(raw.begin(), raw.end());
  }
  return out;
}

std::string npy(std::string_view type, std::string_view shape, const std::string& values,
                bool fortran = false) {
  const std::string entries = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}",
                                          type, fortran ? "True" : "False", shape);
  const std::string header = fmt::format("{:117}\n", entries);  // The values start at byte 128.
  return std::string("\x93NUMPY\1\0", 8) +
         bytes<std::uint16_t>({static_cast<std::uint16_t>(header.size())}) + header + values;
}

Dataset matrix(std::string_view z, std::string_view y = "1\n2\n", ReadOptions options = {}) {
  const Sandbox box;
  options.response = box.write("y", y);
  return read_dataset(box.write("z", z), options);
}

const std::string two_by_three = npy("<f8", "2, 3", bytes<double>({1, 2, 3, 4, 5, -6}));

TEST(Npy, EveryOrderAndTypeGivesTheSameMatrix) {
  for (const std::string& file :
       {two_by_three, npy("<f8", "2, 3", bytes<double>({1, 4, 2, 5, 3, -6}), true),
        npy(">f8", "2, 3", bytes<double>({1, 2, 3, 4, 5, -6}, std::endian::big)),
        npy("<f4", "2, 3", bytes<float>({1, 2, 3, 4, 5, -6})),
        npy("<f2", "2, 3", bytes<std::uint16_t>({0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0xc600})),
        npy("<i8", "2, 3", bytes<std::int64_t>({1, 2, 3, 4, 5, -6})),
        npy("|i1", "2, 3", bytes<std::int8_t>({1, 2, 3, 4, 5, -6}))}) {
    const Dataset data = matrix(file);
    EXPECT_EQ(data.names, (Names{"z1", "z2", "z3"}));
    EXPECT_EQ(copy(data.z), (Numbers{1, 4, 2, 5, 3, -6}));
  }
}

TEST(Npy, InPlaceItKeepsItsOrderUnlessCellsAreLeftOut) {
  const ReadOptions in_place{.response = "", .in_place = true};
  const Dataset rows = matrix(two_by_three, "1\n2\n", in_place);
  EXPECT_TRUE(rows.by_rows);
  EXPECT_EQ(copy(rows.z), (Numbers{1, 2, 3, 4, 5, -6}));
  const Dataset columns =
      matrix(npy("<f8", "2, 3", bytes<double>({1, 4, 2, 5, 3, -6}), true), "1\n2\n", in_place);
  EXPECT_FALSE(columns.by_rows);
  EXPECT_EQ(copy(columns.z), (Numbers{1, 4, 2, 5, 3, -6}));
  const Dataset fewer =
      matrix(two_by_three, "1\n2\n", {.response = "", .exclude = {"z2"}, .in_place = true});
  EXPECT_FALSE(fewer.by_rows);
  EXPECT_EQ(copy(fewer.z), (Numbers{1, 4, 3, -6}));

  const auto read_in_place = [&](std::string_view file) { matrix(file, "1\n2\n", in_place); };
  EXPECT_TRUE(refuses([&] { read_in_place(two_by_three.substr(0, 170)); }, {"cut short"}));
  EXPECT_TRUE(
      refuses([&] { read_in_place(npy("<f8", "2, 2", bytes<double>({1, INFINITY, 3, 4}))); },
              {"row 1, column 2", "infinite"}));
}

TEST(Npy, ALargeMatrixInRowOrderIsTransposedWhole) {
  constexpr int n = 1001;
  constexpr int p = 77;
  Numbers by_rows(n * p);
  Numbers by_columns(n * p);
  for (int k = 0; k < n * p; ++k) by_rows[k] = by_columns[k % p * n + k / p] = k + 0.5;
  const auto y = npy("<f8", "1001,", bytes(Numbers(n, 1)));
  EXPECT_EQ(copy(matrix(npy("<f8", "1001, 77", bytes(by_rows)), y).z), by_columns);
}

TEST(Npy, TheResponseMayBeAnyKindOfFileAndDropsItsMissingRows) {
  for (const std::string& y :
       {npy("<f8", "2,", bytes<double>({NAN, 8})), std::string("y\nNA\n8\n")}) {
    const Dataset data = matrix(two_by_three, y, {.response = {}, .exclude = {"z2"}});
    EXPECT_EQ(copy(data.y), Numbers{8});
    EXPECT_EQ(copy(data.z), (Numbers{4, -6}));
  }
}

TEST(Npy, AColumnCanNameSubjectsOrGroups) {
  const Dataset data =
      matrix(two_by_three, "1\n2\n", {.response = {}, .subject = "z1", .categorical = {"z3"}});
  EXPECT_EQ(data.names, (Names{"z2", "z3=3"}));
  EXPECT_EQ(copy(data.z), (Numbers{2, 5, 1, 0}));
  EXPECT_EQ(data.subject_names, (Names{"1", "4"}));
}

TEST(Npy, NaNIsAMissingCellAndInfinityIsRefusedByPlace) {
  EXPECT_EQ(spelt(matrix(npy("<f8", "2, 1", bytes<double>({NAN, 1}))).z), "nan 1");
  EXPECT_TRUE(refuses([] { matrix(npy("<f8", "2, 2", bytes<double>({1, INFINITY, 3, 4}))); },
                      {"row 1, column 2", "infinite"}));
}

TEST(Npy, AFileThatHoldsNoUsableMatrixIsRefusedWithTheCause) {
  for (std::size_t size = 6; size < two_by_three.size(); size += 7) {
    EXPECT_TRUE(refuses([&] { matrix(two_by_three.substr(0, size)); }, {"cut short"}));
  }
  EXPECT_TRUE(refuses([] { matrix(npy("|O", "2, 1", "")); }, {"real numbers"}));
  EXPECT_TRUE(refuses([] { matrix(npy("<f8", "2, 1, 1", "")); }, {"3 dimensions"}));
  EXPECT_TRUE(refuses([] { matrix(npy("<f8", "1000000000, 1000000", "")); }, {"memory"}));
  EXPECT_TRUE(refuses([] { matrix(two_by_three, "1\n2\n3\n"); }, {"3 values", "transposed"}));
  EXPECT_TRUE(refuses([] { matrix(two_by_three, "1\nx\n"); }, {"line 2"}));
  EXPECT_TRUE(refuses([] { read(two_by_three); }, {"--response", "second file"}));
}

Numbers market(std::string_view text) {
  return copy(matrix(fmt::format("%%MatrixMarket matrix {}", text)).z);
}

TEST(MatrixMarket, EachStorageGivesItsWholeMatrix) {
  EXPECT_EQ(market("array real general\n% note\n2 2\n1\n2\n3\n4\n"), (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(market("array real symmetric\n2 2\n1\n2\n4\n"), (Numbers{1, 2, 2, 4}));
  EXPECT_EQ(market("array real skew-symmetric\n2 2\n5\n"), (Numbers{0, 5, -5, 0}));
  EXPECT_EQ(market("coordinate real general\n2 2 2\n1  2 .5\n2\t2 4\n"), (Numbers{0, 0, 0.5, 4}));
  EXPECT_EQ(market("coordinate integer symmetric\n2 2 2\n2 1 3\n2 2 4\n"), (Numbers{0, 3, 3, 4}));
  EXPECT_EQ(market("coordinate pattern general\n2 2 1\n2 1\n"), (Numbers{0, 1, 0, 0}));
}

TEST(MatrixMarket, ABadFileIsRefusedByLine) {
  const auto bad = [](std::string_view text, Words words) {
    return refuses([&] { market(text); }, words);
  };
  EXPECT_TRUE(bad("array complex general\n", {"line 1", "real matrix"}));
  EXPECT_TRUE(bad("coordinate real general\n2 2 1\n3 1 1\n", {"line 3", "from 1 to 2"}));
  EXPECT_TRUE(bad("coordinate real general\n2 2 1\n1 1 nan\n", {"line 3", "finite"}));
  EXPECT_TRUE(bad("coordinate real general\n2 2 2\n1 1 1\n", {"cut short"}));
  EXPECT_TRUE(bad("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", {"line 4", "last entry"}));
  EXPECT_TRUE(bad("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", {"line 4", "triangle"}));
  EXPECT_TRUE(bad("coordinate real general\n1000000000 1000000 0\n", {"line 2", "memory"}));
}

}  // namespace
}  // namespace eiv::test
