// A data file of any kind, known by its first bytes and not by its name, or a frame in memory.
#pragma once

#include <optional>

#include "data/frames.hpp"
#include "data/header.hpp"
#include "data/matrix.hpp"
#include "data/table.hpp"

namespace eiv::data {

/// Every call throws `InputError`.
class Source {
 public:
  /// `wanted` and `fewest` find the header, as in `read_header`. With `may_map`, a table that is
  /// read may borrow from `mapped`.
  Source(const std::filesystem::path& path, std::span<const std::string> wanted, std::size_t fewest,
         bool may_map = false);

  /// The frame must outlive it. Messages call it `name`.
  Source(const Frame& frame, std::string name);

  [[nodiscard]] const std::string& file() const { return file_; }
  /// A matrix has no header, and its columns are called z1, z2, …
  [[nodiscard]] bool is_matrix() const { return nameless_; }
  [[nodiscard]] const Header& header() const { return header_; }

  [[nodiscard]] std::shared_ptr<const double> mapped() const { return matrix_.mapped; }

  /// Gives a matrix its responses from a second file, and drops the rows where they are missing.
  void attach_response(const std::filesystem::path& path);
  void attach_response(const Frame& frame);
  [[nodiscard]] bool has_response() const { return !y_.empty(); }

  /// Call once.
  Table read(const Request& request);

 private:
  void read_matrix_columns(const Request& request, std::span<const std::size_t> kept, Table& table);

  std::string file_;
  Header header_;
  std::optional<RowReader> rows_;
  std::unique_ptr<const Frame> mapped_frame_;
  std::optional<FrameReader> frame_;
  bool nameless_ = false;
  Matrix matrix_;
  engine::Buffer<> y_;
};

}  // namespace eiv::data
