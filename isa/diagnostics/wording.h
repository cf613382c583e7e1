// Lists and numbers as messages spell them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vusim {

std::string join(const std::vector<std::string>& parts, std::string_view separator);
// "12,345"
std::string grouped(std::int64_t number);
// "1 cycle", "1,200 cycles"
std::string counted(std::int64_t number, std::string_view noun);

}  // namespace vusim
