// Reads the columns of a `Frame`. Every call throws `InputError`.
#pragma once

#include "data/table.hpp"
#include "eiv/frame.hpp"

namespace eiv::data {

class FrameReader {
 public:
  /// The frame must outlive it. Messages call it `name`.
  FrameReader(const Frame& frame, std::string name);

  [[nodiscard]] std::size_t rows() const { return rows_; }

  /// The frame's own, or z1, z2, … where it has none.
  [[nodiscard]] std::vector<std::string> names() const;

  /// The only column, which must hold numbers.
  [[nodiscard]] engine::Buffer<> as_response() const;

  /// Fills in the table's values and words, from the rows in `kept`.
  void read(const Request& request, std::span<const std::size_t> kept, Table& table) const;

 private:
  struct Column {
    const double* values = nullptr;
    std::ptrdiff_t step = 1;
    const Frame::Text* text = nullptr;

    [[nodiscard]] double at(std::size_t row) const {
      return values[static_cast<std::ptrdiff_t>(row) * step];
    }
  };

  /// Whether the requested columns are all of one matrix with these steps.
  [[nodiscard]] bool is_packed(const Request& request, std::size_t row_step,
                               std::size_t column_step) const;
  void copy_numbers(const Request& request, std::span<const std::size_t> kept, Table& table) const;

  const Frame* frame_;
  std::string name_;
  std::size_t rows_ = 0;
  std::vector<Column> columns_;
};

}  // namespace eiv::data
