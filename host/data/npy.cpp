// NumPy's .npy, versions 1 to 3: a magic string, a Python dictionary, and then the raw values.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "data/limits.hpp"
#include "data/matrix.hpp"
#include "data/numbers.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"

namespace eiv::data {
namespace {

/// IEEE binary16: a sign, 5 bits of exponent and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
    return (bits >> 15) != 0 ? -size : size;
  }
};

struct Type {
  std::string_view code;
  std::size_t size;
  void (*convert)(const char* bytes, std::span<double> out);
};

template <class T>
constexpr Type type_of(std::string_view code) {
  return {code, sizeof(T), [](const char* bytes, std::span<double> out) {
            for (std::size_t i = 0; i < out.size(); ++i) {
              T value{};
              std::memcpy(&value, bytes + i * sizeof(T), sizeof(T));
              out[i] = static_cast<double>(value);
            }
          }};
}

constexpr std::array types{
    type_of<double>("f8"),        type_of<float>("f4"),         type_of<Half>("f2"),
    type_of<std::int64_t>("i8"),  type_of<std::int32_t>("i4"),  type_of<std::int16_t>("i2"),
    type_of<std::int8_t>("i1"),   type_of<std::uint64_t>("u8"), type_of<std::uint32_t>("u4"),
    type_of<std::uint16_t>("u2"), type_of<std::uint8_t>("u1"),  type_of<std::uint8_t>("b1")};

struct Layout {
  const Type* type = nullptr;
  bool swapped = false;
  bool by_columns = false;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

void take(LineReader& file, std::span<char> bytes) {
  if (!file.read(bytes)) throw InputError(fmt::format("{} is cut short", file.name()));
}

[[noreturn]] void refuse_header(const LineReader& file) {
  throw InputError(fmt::format("{} has a damaged .npy header: save it again", file.name()));
}

std::string read_dictionary(LineReader& file) {
  constexpr std::size_t longest = 1 << 20;
  std::array<char, 8> magic{};
  take(file, magic);
  if (magic[6] < 1 || magic[6] > 3) refuse_header(file);
  std::array<char, 4> digits{};
  take(file, std::span(digits).first(magic[6] == 1 ? 2 : 4));
  std::size_t length = 0;
  for (int i = 3; i >= 0; --i) length = length << 8 | static_cast<unsigned char>(digits.at(i));
  if (length > longest) refuse_header(file);
  std::string text(length, ' ');
  take(file, text);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\'' || c == '"'; });
  return text;
}

Layout read_layout(LineReader& file) {
  const std::string dictionary = read_dictionary(file);
  const auto entry = [&](std::string_view key, std::string_view ends) {
    const std::size_t at = dictionary.find(key);
    if (at == std::string::npos) refuse_header(file);
    const auto rest = std::string_view(dictionary).substr(at + key.size());
    return rest.substr(0, rest.find_first_of(ends));
  };
  const std::string_view code = entry("descr:", ",}");
  const auto* type = std::ranges::find(types, code.substr(code.empty() ? 0 : 1), &Type::code);
  if (type == types.end()) {
    throw InputError(fmt::format(
        "{} holds values of type {}, but must hold real numbers: save array.astype(float)",
        file.name(), data::quoted(code)));
  }
  std::vector<std::size_t> shape;
  for (const auto size : split(entry("shape:(", ")"), ',')) {
    if (size.empty()) continue;
    shape.push_back(require_integer(size, file.name() + ": a dimension", 1, max_rows));
  }
  if (shape.empty() || shape.size() > 2) {
    throw InputError(fmt::format("{} has {}, but must be a matrix or a vector", file.name(),
                                 counted(shape.size(), "dimension")));
  }
  shape.resize(2, 1);
  const char foreign = std::endian::native == std::endian::little ? '>' : '<';
  return {type, code.front() == foreign, entry("fortran_order:", ",}") == "True", shape[0],
          shape[1]};
}

void read_values(LineReader& file, const Layout& layout, std::span<double> out) {
  constexpr std::size_t piece = 1 << 13;
  const std::size_t size = layout.type->size;
  std::vector<char> bytes;
  for (std::size_t first = 0; first < out.size(); first += piece) {
    const auto part = out.subspan(first, std::min(piece, out.size() - first));
    bytes.resize(part.size() * size);
    take(file, bytes);
    for (std::size_t at = 0; layout.swapped && at < bytes.size(); at += size) {
      std::ranges::reverse(std::span(bytes).subspan(at, size));
    }
    layout.type->convert(bytes.data(), part);
  }
}

engine::Buffer<> read_columns(LineReader& file, const Layout& layout) {
  const std::size_t n = layout.rows;
  const std::size_t p = layout.columns;
  Matrix matrix{n, p, engine::Buffer<>(n * p)};
  if (layout.by_columns || p == 1) {
    read_values(file, layout, matrix.values);
    return std::move(matrix.values);
  }
  const std::size_t height = std::min(n, block_height(p));
  engine::Buffer<> block(height * p);
  for (std::size_t first = 0; first < n; first += height) {
    const auto rows = std::span(block).first(std::min(height, n - first) * p);
    read_values(file, layout, rows);
    place_rows(rows, first, matrix);
  }
  return std::move(matrix.values);
}

void refuse_infinity(const Matrix& matrix, const LineReader& file) {
  const std::size_t n = matrix.rows;
  const std::size_t p = matrix.columns;
  const std::span values(matrix.mapped ? matrix.mapped.get() : matrix.values.data(), n * p);
  // A sum is vectorised, and a search is not.
  if (std::isfinite(std::reduce(values.begin(), values.end()))) return;
  const auto infinite = std::ranges::find_if(values, [](double v) { return std::isinf(v); });
  if (infinite == values.end()) return;
  const auto at = static_cast<std::size_t>(infinite - values.begin());
  const auto [i, j] = matrix.mapped_by_rows ? std::pair(at / p, at % p) : std::pair(at % n, at / n);
  throw InputError(
      fmt::format("{}, row {}, column {} is infinite: mend it, or write NaN if it is missing",
                  file.name(), i + 1, j + 1));
}

}  // namespace

bool is_npy(const LineReader& file) { return file.ahead().starts_with("\x93NUMPY"); }

Matrix read_npy(LineReader& file, bool may_map) {
  const Layout layout = read_layout(file);
  check_size(static_cast<double>(layout.rows), static_cast<double>(layout.columns), file.name());
  Matrix matrix{layout.rows, layout.columns, {}};
  if (may_map && layout.type->code == "f8" && !layout.swapped) {
    matrix.mapped = file.map_doubles(layout.rows * layout.columns);
  }
  matrix.mapped_by_rows = matrix.mapped && !layout.by_columns;
  if (!matrix.mapped) matrix.values = read_columns(file, layout);
  refuse_infinity(matrix, file);
  return matrix;
}

}  // namespace eiv::data
