#include "sim/report/phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "isa/io/data_file.h"

namespace vusim {

std::string heading(std::string_view title, const Style& style) {
  return fmt::format("\n{}\n", style.paint(Tone::Strong, title));
}

std::string wrap_painted(std::string_view text, Tone tone, const Style& style) {
  std::string painted;
  std::istringstream lines(wrap(text));
  for (std::string line; std::getline(lines, line);) painted += style.paint(tone, line) + '\n';
  return painted;
}

std::string listed(std::vector<std::string> items) {
  if (items.size() < 2) return join(items, "");
  const std::string last = std::move(items.back());
  items.pop_back();
  return join(items, ", ") + " and " + last;
}

std::string values_preview(const Tensor& values, int width) {
  constexpr std::string_view kMore = ", ...]";
  if (values.size() == 0) return "[]";
  if (values.size() == 1) return element_text(values, 0);
  std::string text = "[" + element_text(values, 0);
  for (std::int64_t index = 1; index < values.size(); ++index) {
    const std::string next = ", " + element_text(values, index);
    if (std::ssize(text) + std::ssize(next) + std::ssize(kMore) > width) return text.append(kMore);
    text += next;
  }
  return text + "]";
}

std::string check_subject(const ValueCheck& check) {
  return check.formula.empty() ? check.buffer : check.buffer + " = " + check.formula;
}

Cell check_verdict(const ValueCheck& check) {
  if (!check.not_checked.empty()) return {"not checked", Tone::Caution};
  return check.agreement.ok ? Cell("ok", Tone::Good) : Cell("WRONG", Tone::Bad);
}

std::string assumptions_text(const std::vector<std::string>& keys) {
  if (keys.empty()) return {};
  return '\n' + wrap(fmt::format("The cycles rest on {}: {}.",
                                 counted(std::ssize(keys), "assumed parameter"), join(keys, ", ")));
}

std::string caveats_text(const std::vector<std::string>& caveats) {
  return caveats.empty() ? "" : '\n' + wrap(join(caveats, " "));
}

SplitColumns::SplitColumns(const std::vector<CycleSplit>& rows, std::size_t most_reasons) {
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    const auto has_it = [index](const CycleSplit& row) { return row.stalls[index] != Cycles{}; };
    if (std::ranges::any_of(rows, has_it)) reasons_.push_back(static_cast<StallReason>(index));
  }
  shared_column_ = reasons_.size() > most_reasons;
}

void SplitColumns::add_columns(std::vector<Column>& columns) const {
  columns.push_back({"working", Align::Right});
  if (shared_column_) {
    columns.insert(columns.end(), {{"stalled", Align::Right}, {"most of it"}});
    return;
  }
  for (const StallReason reason : reasons_) {
    columns.push_back({std::string(name_of(reason)), Align::Right});
  }
}

void SplitColumns::add_cells(std::vector<Cell>& cells, const CycleSplit& split) const {
  cells.push_back(cycles_cell(split.working));
  if (!shared_column_) {
    for (const StallReason reason : reasons_) cells.push_back(cycles_cell(split[reason]));
    return;
  }
  cells.push_back(cycles_cell(split.stalled()));
  const StallReason most =
      std::ranges::max(reasons_, {}, [&](StallReason one) { return split[one]; });
  cells.emplace_back(
      split[most] == Cycles{} ? "" : fmt::format("{} {}", name_of(most), grouped(split[most])));
}

Cell cycles_cell(Cycles cycles) {
  return cycles == Cycles{} ? Cell(".", Tone::Faint) : Cell(grouped(cycles));
}

}  // namespace vusim
