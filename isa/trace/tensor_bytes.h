// A tensor's bytes. Those of a large one may lie in pages that another process can map, so that
// vusim and the process that runs a kernel hold them once between them.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace vusim {

// Below this, a copy costs less than a mapping.
inline constexpr std::size_t kBytesWorthSharing = std::size_t{1} << 20;

// A mapped file in memory.
class SharedPages {
 public:
  // Zeroed. Null if the system gives none, as under `ulimit -f`.
  static std::unique_ptr<SharedPages> make(std::size_t size);
  // Takes over a descriptor that another process has sent.
  static std::unique_ptr<SharedPages> adopt(int descriptor, std::size_t size);
  ~SharedPages();
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;

  const int descriptor;
  const std::span<std::byte> bytes;

 private:
  SharedPages(int file, std::span<std::byte> mapping) : descriptor(file), bytes(mapping) {}
};

class TensorBytes {
 public:
  TensorBytes() = default;
  TensorBytes(std::vector<std::byte> bytes) : own_(std::move(bytes)) {}
  explicit TensorBytes(std::unique_ptr<SharedPages> pages) : shared_(std::move(pages)) {}
  TensorBytes(const TensorBytes& other) : own_(other.begin(), other.end()) {}
  TensorBytes(TensorBytes&&) = default;
  TensorBytes& operator=(const TensorBytes& other) { return *this = TensorBytes(other); }
  TensorBytes& operator=(TensorBytes&&) = default;

  // Zeroed, and in shared pages if that is worth it.
  static TensorBytes shareable(std::size_t size) {
    std::unique_ptr<SharedPages> pages =
        size < kBytesWorthSharing ? nullptr : SharedPages::make(size);
    return pages ? TensorBytes(std::move(pages)) : std::vector<std::byte>(size);
  }

  [[nodiscard]] const SharedPages* shared() const { return shared_.get(); }
  std::vector<std::byte> to_vector() && {
    return shared_ ? std::vector<std::byte>(begin(), end()) : std::move(own_);
  }

  std::byte* data() { return shared_ ? shared_->bytes.data() : own_.data(); }
  [[nodiscard]] const std::byte* data() const {
    return shared_ ? shared_->bytes.data() : own_.data();
  }
  [[nodiscard]] std::size_t size() const { return shared_ ? shared_->bytes.size() : own_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  std::byte* begin() { return data(); }
  std::byte* end() { return data() + size(); }
  [[nodiscard]] const std::byte* begin() const { return data(); }
  [[nodiscard]] const std::byte* end() const { return data() + size(); }
  [[nodiscard]] std::string_view as_text() const {
    return {reinterpret_cast<const char*>(data()), size()};
  }

  friend bool operator==(const TensorBytes& one, const TensorBytes& other) {
    return one.size() == other.size() &&
           (one.empty() || std::memcmp(one.data(), other.data(), one.size()) == 0);
  }

 private:
  std::vector<std::byte> own_;
  std::unique_ptr<SharedPages> shared_;
};

}  // namespace vusim
