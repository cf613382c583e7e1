// A compiled kernel carries its own source text, for findings to quote wherever it runs.
#pragma once

#include <string>
#include <vector>

namespace vusim::cc {

// C++ that hands the runtime the text of each of the files.
std::string source_notes(const std::vector<std::string>& files);

}  // namespace vusim::cc
