#include "isa/io/claims.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <atomic>
#include <filesystem>
#include <new>
#include <vector>

namespace vusim {
namespace {

struct Claim {
  std::string path;
  std::string option;
  std::atomic<bool>* was_read;  // shared, since the workers of a sweep read too

  [[nodiscard]] bool is_on(const std::string& file) const {
    std::error_code missing;
    return std::filesystem::equivalent(path, file, missing);
  }

  [[nodiscard]] Diagnostic refusal() const {
    return usage_error(
        fmt::format("{} {} would overwrite a file that this command reads", option, path),
        fmt::format("give {} another file", option));
  }
};

// Never destroyed, because an app writes its last report as it exits.
std::vector<Claim>& claims() {
  static auto& all = *new std::vector<Claim>;
  return all;
}

}  // namespace

void claim_output(const std::string& path, std::string option) {
  std::error_code missing;
  // A new file is no input, and a pipe or a device loses nothing.
  if (!std::filesystem::is_regular_file(path, missing)) return;
  void* flag = mmap(nullptr, sizeof(std::atomic<bool>), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (flag == MAP_FAILED) throw std::bad_alloc();
  claims().push_back({path, std::move(option), new (flag) std::atomic<bool>(false)});
}

void drop_claims() {
  for (const Claim& claim : claims()) munmap(claim.was_read, sizeof *claim.was_read);
  claims().clear();
}

void note_input(const std::string& path) {
  for (const Claim& claim : claims()) {
    if (claim.is_on(path)) *claim.was_read = true;
  }
}

std::optional<Diagnostic> check_claim(const std::string& path) {
  for (const Claim& claim : claims()) {
    if (*claim.was_read && claim.is_on(path)) return claim.refusal();
  }
  return std::nullopt;
}

std::optional<Diagnostic> check_claims() {
  for (const Claim& claim : claims()) {
    if (*claim.was_read) return claim.refusal();
  }
  return std::nullopt;
}

}  // namespace vusim
