// The lines of a text file, gzipped or not, in memory that does not grow with the file.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace eiv::data {

class LineReader {
 public:
  /// `-` is standard input. Every call throws `InputError` for a file that cannot be read.
  explicit LineReader(const std::filesystem::path& path);

  /// The next line without its LF, CRLF or CR, valid until the next call.
  std::optional<std::string_view> next();

  /// Fills `bytes` with what comes next, as it stands. False if the file ends first.
  bool read(std::span<char> bytes);

  /// So many doubles that come next, where they lie in the file. Null if they cannot be had so:
  /// it is gzipped or a pipe, or they are not aligned or not all there.
  std::shared_ptr<const double> map_doubles(std::size_t count);

  /// Some of what comes next: before the first read, the file's first 64 KiB.
  [[nodiscard]] std::string_view ahead() const { return std::string_view(buffer_).substr(start_); }

  /// The number of the last line returned, counted from one.
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// "data.csv, line 7", to start a message with.
  [[nodiscard]] std::string place(std::int64_t line) const;

 private:
  /// Drops what has been returned and appends a piece of the file. False at its end.
  bool fill();

  std::string name_;
  int descriptor_;  ///< `file_` owns it.
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::string buffer_;
  std::size_t start_ = 0;  ///< Of what has not been returned.
  bool after_cr_ = false;
  std::int64_t line_ = 0;
};

}  // namespace eiv::data
