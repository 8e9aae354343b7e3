#include "cli/mapped_file.hpp"

#include <unistd.h>

#include <csignal>

#include "cli/commands.hpp"
#include "eiv/error.hpp"

namespace eiv::cli {
namespace {

constexpr std::string_view complaint =
    "error: the data file changed during the fit: run it again, and leave the file alone\n";

std::filesystem::file_time_type last_written(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::last_write_time(path, absent);
}

}  // namespace

MappedFile::MappedFile(std::filesystem::path path)
    : path_(std::move(path)), written_(last_written(path_)) {
  // This is raised by a read past the end of a file that has been cut short.
  std::signal(SIGBUS, [](int) {
    std::ignore = write(STDERR_FILENO, complaint.data(), complaint.size());
    _exit(static_cast<int>(ExitCode::bad_input));
  });
}

void MappedFile::check() const {
  if (last_written(path_) == written_) return;
  const std::size_t start = complaint.find(' ') + 1;
  throw InputError(std::string(complaint.substr(start, complaint.size() - start - 1)));
}

}  // namespace eiv::cli
