// Turns preprocessed Ascend C into C++. No edit adds or removes a line, so every message and the
// debugger still point into the user's own files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "tools/ascendc/driver/tokens.h"

namespace vusim::cc {

// What `__global__` is defined as while a source is preprocessed. It has the same length, which
// keeps the columns.
inline constexpr std::string_view kKernelMarker = "__kernel__";

class Rewriter {
 public:
  // The source must outlive the rewriter.
  explicit Rewriter(std::string_view source) : source_(source), tokens_(source) {}

  [[nodiscard]] bool defines_main() const;
  [[nodiscard]] const Tokens::Files& files() const { return tokens_.files(); }
  // Of the `__global__` functions that it defines, templates too.
  [[nodiscard]] std::vector<std::string> kernel_names() const;
  // Offers those that are no templates to be launched, or `only` one of them. Gives their names.
  std::vector<std::string> offer_kernels(std::string_view only = {});
  // Offers any function, such as `ns::sum<float, 8>`. False if this source does not define it.
  bool offer_function(const std::string& name);

  // With each `kernel<<<blocks, unused, stream>>>(arguments)` made a call of the runtime.
  [[nodiscard]] Expected<std::string> rewritten() const;
  // An error for each `AscendC::Name` that neither our headers nor the source could have declared.
  [[nodiscard]] Diagnostics missing_interfaces() const;

 private:
  struct Edit {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
  };

  [[nodiscard]] std::size_t offset_of(std::size_t token) const {
    return tokens_[token].text.data() - source_.data();
  }
  [[nodiscard]] std::string offer_text(const std::string& function, std::size_t name);
  [[nodiscard]] Expected<std::vector<Edit>> rewrite_launch(std::size_t chevrons) const;

  std::string_view source_;
  Tokens tokens_;
  std::vector<Edit> offers_;
};

}  // namespace vusim::cc
