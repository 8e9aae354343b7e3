#include "data/line_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "data/limits.hpp"
#include "eiv/error.hpp"

namespace eiv::data {
namespace {

constexpr unsigned piece_bytes = 1 << 16;
constexpr const char* standard_input = "standard input";

/// The position of the first LF or CR, or the size. Two calls of memchr beat one loop over bytes,
/// and the window keeps a file that has only CR from being searched to its end for each line.
std::size_t line_end(std::string_view text, std::size_t from) {
  constexpr std::size_t window = 1024;
  for (; from < text.size(); from += window) {
    const std::string_view part = text.substr(from, window);
    const std::size_t lf = part.find('\n');
    const std::size_t end = std::min(lf, part.substr(0, lf).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path == "-" ? standard_input : path.c_str()),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(gzdopen(descriptor_, "rb"), &gzclose) {
  if (!file_) throw InputError(fmt::format("{} cannot be read: {}", name_, std::strerror(errno)));
  fill();
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (buffer_.starts_with(byte_order_mark)) start_ = byte_order_mark.size();
}

bool LineReader::fill() {
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  if (kept > max_row_bytes) {
    throw InputError(fmt::format("{} is longer than the limit of {} MiB", place(line_ + 1),
                                 max_row_bytes >> 20));
  }
  buffer_.resize(kept + piece_bytes);
  const int count = gzread(file_.get(), &buffer_[kept], piece_bytes);
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error != Z_OK) {
    throw InputError(fmt::format(
        "{} cannot be read: {}", name_,
        error == Z_ERRNO ? std::strerror(errno) : "its compressed data are damaged or cut short"));
  }
  buffer_.resize(kept + count);
  return count > 0;
}

std::optional<std::string_view> LineReader::next() {
  if (start_ == buffer_.size() && !fill()) return std::nullopt;
  if (after_cr_ && buffer_[start_] == '\n') ++start_;
  std::size_t length = 0;
  do {
    length = line_end(buffer_, start_ + length) - start_;
  } while (start_ + length == buffer_.size() && fill());
  if (start_ == buffer_.size()) return std::nullopt;

  const auto text = std::string_view(buffer_).substr(start_, length);
  start_ += length;
  if (start_ < buffer_.size()) after_cr_ = buffer_[start_++] == '\r';
  ++line_;
  return text;
}

bool LineReader::read(std::span<char> bytes) {
  while (!bytes.empty()) {
    if (start_ == buffer_.size() && !fill()) return false;
    const std::size_t count = ahead().copy(bytes.data(), bytes.size());
    start_ += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

std::shared_ptr<const double> LineReader::map_doubles(std::size_t count) {
  const std::size_t start = gztell(file_.get()) - ahead().size();
  const std::size_t bytes = start + count * sizeof(double);
  struct stat status{};
  if (name_ == standard_input || gzdirect(file_.get()) == 0 || start % alignof(double) != 0 ||
      fstat(descriptor_, &status) != 0 || std::cmp_less(status.st_size, bytes)) {
    return nullptr;
  }
  void* const memory = mmap(nullptr, bytes, PROT_READ, MAP_SHARED | MAP_POPULATE, descriptor_, 0);
  if (memory == MAP_FAILED) return nullptr;
  return {reinterpret_cast<const double*>(static_cast<const char*>(memory) + start),
          [=](const double*) { munmap(memory, bytes); }};
}

std::string LineReader::place(std::int64_t line) const {
  return fmt::format("{}, line {}", name_, line);
}

}  // namespace eiv::data
