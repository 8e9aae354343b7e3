#pragma once

#include <filesystem>

namespace eiv::cli {

/// Makes it an error, and not a crash or a wrong fit, if a mapped data file is rewritten.
class MappedFile {
 public:
  /// Call before the file is read.
  explicit MappedFile(std::filesystem::path path);

  /// Throws `InputError` if it has been written since.
  void check() const;

 private:
  std::filesystem::path path_;
  std::filesystem::file_time_type written_;
};

}  // namespace eiv::cli
