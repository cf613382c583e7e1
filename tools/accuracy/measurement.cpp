#include "tools/accuracy/measurement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>

#include "isa/asm/assembler.h"
#include "isa/diagnostics/spelling.h"
#include "isa/io/delimited.h"
#include "sim/report/text.h"

namespace vusim {
namespace {

constexpr std::array<std::string_view, 2> kMetricNames{"total", "vector_busy"};
constexpr std::array<std::string_view, 3> kOriginNames{"chip", "unstated", "fit-line"};
constexpr std::array<std::string_view, 4> kUseNames{"fitted", "seen", "held-out", "unstated"};
constexpr std::array<std::string_view, 2> kJudgeNames{"cycles", "order"};

constexpr std::size_t kMaxMeasurements = 10'000;
constexpr std::size_t kMaxRowErrors = 20;
constexpr double kSmallestFigure = 1e-3;
constexpr double kLargestFigure = 1e15;

// A spreadsheet that separates fields by something else writes 86,5 for 86.5; one that uses commas
// may write "1,263" for 1263.
std::string plain_number(std::string text, char separator) {
  constexpr std::size_t kDigitsInGroup = 3;
  if (separator != ',' && text.find('.') == std::string::npos) {
    std::ranges::replace(text, ',', '.');
    return text;
  }
  for (std::size_t end = std::min(text.find('.'), text.size());
       end > kDigitsInGroup + 1 && text[end - kDigitsInGroup - 1] == ',';) {
    end -= kDigitsInGroup + 1;
    text.erase(end, 1);
  }
  return text;
}

class MeasurementReader {
 public:
  MeasurementReader(const std::string& name, std::string_view text)
      : name_(name), reader_(name, text) {}

  Expected<std::vector<Measurement>> read() {
    std::vector<Measurement> measurements;
    if (reader_.next(row_)) read_heading();
    if (!errors_.empty()) return std::move(errors_);
    while (errors_.size() < kMaxRowErrors && reader_.next(row_)) {
      if (measurements.size() == kMaxMeasurements) {
        return diagnose(Code::Limit, reader_.place_of(row_.front()),
                        fmt::format("a table may have at most {} timings", kMaxMeasurements),
                        "split it, or average the repeated timings");
      }
      measurements.push_back(read_row());
    }
    if (reader_.error()) errors_.push_back(*reader_.error());
    if (!errors_.empty()) return std::move(errors_);
    if (!measurements.empty()) return measurements;
    return diagnose(Code::Input, Place{name_}, "the table has no timings",
                    "give it a heading such as `id,cycles`, and a row for each program");
  }

 private:
  void read_heading() {
    for (std::size_t index = 0; index < row_.size(); ++index) {
      const std::string column = lower_case(row_[index].text);
      if (!columns_.emplace(column, index).second && !column.empty()) {
        fail(row_[index], fmt::format("there are two columns `{}`", column), "rename one");
      }
    }
    for (const char* required : {"id", "cycles"}) {
      if (columns_.contains(required)) continue;
      fail(row_.front(), fmt::format("the table has no column `{}`", required),
           "name the columns in the first row; `id` and `cycles` are required");
    }
    heading_size_ = row_.size();
  }

  Measurement read_row() {
    Measurement row{.id = text("id"), .place = reader_.place_of(row_.front())};
    if (row_.size() > heading_size_) {
      fail(row_[heading_size_], "this row has more fields than the heading",
           "quote a field that holds the separator");
    }
    for (const char* required : {"id", "cycles"}) {
      if (field(required) != nullptr) continue;
      fail(row_.front(), fmt::format("this row has no `{}`", required), "fill it in");
    }
    row.program = text("program", row.id.ends_with(".vasm") ? row.id : row.id + ".vasm");
    row.params = params();
    row.group = text("group", "ungrouped");
    row.cycles = figure("cycles");
    row.passes = figure("passes");
    row.metric = choice("metric", kMetricNames, row.metric);
    row.origin = choice("origin", kOriginNames, row.origin);
    row.use = choice("use", kUseNames, row.use);
    row.judge = choice("judge", kJudgeNames, row.judge);
    row.contest = text("contest");
    row.note = text("note");
    row.source = text("source");
    return row;
  }

  // Null if the table has no such column, or the row leaves it empty.
  [[nodiscard]] const TextField* field(const std::string& column) const {
    const auto found = columns_.find(column);
    if (found == columns_.end() || found->second >= row_.size()) return nullptr;
    return row_[found->second].text.empty() ? nullptr : &row_[found->second];
  }

  [[nodiscard]] std::string text(const std::string& column,
                                 const std::string& fallback = {}) const {
    const TextField* found = field(column);
    return found != nullptr ? found->text : fallback;
  }

  // 1 if there is none.
  double figure(const std::string& column) {
    const TextField* found = field(column);
    if (found == nullptr) return 1;
    if (reader_.separator() != ',' && could_group_thousands(found->text, ',')) {
      fail(*found, fmt::format("the comma in `{}` may mark decimals or thousands", found->text),
           "write it with a decimal point, or without the comma");
      return 1;
    }
    const std::optional<double> value = parse_real(plain_number(found->text, reader_.separator()));
    if (value && *value >= kSmallestFigure && *value <= kLargestFigure) return *value;
    fail(*found, fmt::format("`{}` cannot be `{}`", column, found->text),
         fmt::format("give a number from {} to {:g}, without a unit", kSmallestFigure,
                     kLargestFigure));
    return 1;
  }

  template <class Choice>
  Choice choice(const std::string& column, std::span<const std::string_view> names,
                Choice fallback) {
    const TextField* found = field(column);
    if (found == nullptr) return fallback;
    const auto named = std::ranges::find(names, lower_case(found->text));
    if (named != names.end()) return static_cast<Choice>(named - names.begin());
    fail(*found, fmt::format("`{}` cannot be `{}`", column, found->text),
         "write one of " + join({names.begin(), names.end()}, ", "));
    return fallback;
  }

  // `N=256 T=f16`
  Params params() {
    Params params;
    const std::string list = text("params");
    for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 1) {
      end = std::min(list.find_first_of(" ,", begin), list.size());
      const std::string item = list.substr(begin, end - begin);
      if (item.empty()) continue;
      const std::size_t equals = item.find('=');
      const std::optional<ParamValue> value =
          equals == std::string::npos ? std::nullopt : parse_param_value(item.substr(equals + 1));
      if (value) {
        params.push_back({item.substr(0, equals), *value});
      } else {
        fail(*field("params"), fmt::format("`{}` is not NAME=VALUE", item),
             "write parameters as in `N=256 T=f16`");
      }
    }
    return params;
  }

  void fail(const TextField& at, std::string message, std::string fix) {
    errors_.push_back(
        diagnose(Code::Input, reader_.place_of(at), std::move(message), std::move(fix)));
  }

  const std::string& name_;
  DelimitedReader reader_;
  TextRow row_;
  std::map<std::string, std::size_t> columns_;
  std::size_t heading_size_ = 0;
  Diagnostics errors_;
};

}  // namespace

std::string_view name_of(Metric metric) { return kMetricNames[static_cast<std::size_t>(metric)]; }
std::string_view name_of(Origin origin) { return kOriginNames[static_cast<std::size_t>(origin)]; }
std::string_view name_of(Use use) { return kUseNames[static_cast<std::size_t>(use)]; }
std::string_view name_of(Judge judge) { return kJudgeNames[static_cast<std::size_t>(judge)]; }

Expected<std::vector<Measurement>> parse_measurements(const std::string& name,
                                                      std::string_view text) {
  return MeasurementReader(name, text).read();
}

}  // namespace vusim
