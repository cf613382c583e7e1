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
#include "isa/io/text.h"
#include "sim/report/text.h"

namespace vusim {
namespace {

constexpr std::array<std::string_view, 6> kMetricNames{"total",     "vector_busy", "mte2_busy",
                                                       "mte3_busy", "scalar_busy", "task_duration"};
// In pairs of false and true.
constexpr std::array<std::string_view, 6> kTruthNames{"no", "yes", "false", "true", "0", "1"};
constexpr std::array<std::string_view, 3> kOriginNames{"chip", "unstated", "fit-line"};
constexpr std::array<std::string_view, 4> kUseNames{"fitted", "seen", "held-out", "unstated"};
constexpr std::array<std::string_view, 2> kJudgeNames{"cycles", "order"};

constexpr std::array<std::string_view, 16> kColumnNames{
    "id",     "cycles", "us",     "chip", "warm",  "program", "params", "passes",
    "metric", "group",  "origin", "use",  "judge", "contest", "note",   "source"};
// Without one of these the model is held against another run than the one that was timed.
constexpr std::array<std::string_view, 4> kDecisiveColumns{"program", "params", "passes", "metric"};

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

bool is_required_column(const TextField& field) {
  const std::string column = lower_case(field.text);
  return column == "id" || column == "cycles" || column == "us";
}

// `pass`, `parms` and `parameters`; but `passed` is a word of its own.
bool is_slip_for(const std::string& written, std::string_view column) {
  constexpr std::size_t kShortestStem = 4;
  if (written.size() >= kShortestStem && column.starts_with(written)) return true;
  if (column == "params" && written.starts_with("parameter")) return true;
  const bool keeps_ends = written.front() == column.front() &&
                          (written.back() == column.back() || written.starts_with(column));
  return keeps_ends && nearest_name(written, {std::string(column)});
}

class MeasurementReader {
 public:
  MeasurementReader(const std::string& name, std::string_view text)
      : name_(name), text_(text), reader_(name, text) {}

  Expected<MeasurementTable> read() {
    std::vector<Measurement> measurements;
    if (find_heading()) read_heading();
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
    check_decimal_marks();
    if (!errors_.empty()) return std::move(errors_);
    if (!measurements.empty()) return MeasurementTable{std::move(measurements), ignored_columns_};
    return diagnose(Code::Input, Place{name_}, "the table has no timings",
                    "give it a heading such as `id,cycles`, and a row for each program");
  }

 private:
  // In a table that has none, the row that comes nearest is the one to complain of.
  bool find_heading() {
    for (const std::ptrdiff_t required : {2, 1, 0}) {
      reader_ = DelimitedReader(name_, text_);
      const auto names_enough = [&](const TextRow& row) {
        return std::ranges::count_if(row, is_required_column) >= required;
      };
      if (reader_.find_heading(row_, names_enough)) return true;
    }
    return false;
  }

  void read_heading() {
    for (std::size_t index = 0; index < row_.size(); ++index) {
      const std::string column = lower_case(row_[index].text);
      if (!columns_.emplace(column, index).second && !column.empty()) {
        fail(row_[index], fmt::format("there are two columns `{}`", column), "rename one");
      }
    }
    const auto require = [&](const char* column, bool present) {
      if (present) return;
      fail(row_.front(), fmt::format("the table has no column `{}`", column),
           "name the columns in a row at the top; `id` is required, and `cycles` or `us`");
    };
    require("id", columns_.contains("id"));
    require("cycles", columns_.contains("cycles") || columns_.contains("us"));
    heading_size_ = row_.size();
    for (const TextField& heading : row_) note_if_unknown(heading);
  }

  void note_if_unknown(const TextField& heading) {
    const std::string written = lower_case(heading.text);
    if (written.empty() || std::ranges::count(kColumnNames, written) > 0) return;
    if (is_utf8(written))
      ignored_columns_.push_back(heading.text);
    else
      ignored_columns_.push_back(fmt::format("column {}", columns_.at(written) + 1));
    for (const std::string_view column : kDecisiveColumns) {
      if (columns_.contains(std::string(column)) || !is_slip_for(written, column)) continue;
      fail(heading, fmt::format("a column `{}` would be ignored", heading.text),
           fmt::format("did you mean `{}`? If not, give it a name less like that", column));
    }
  }

  // Beside 90,5, the point of 1.482 separates thousands.
  void check_decimal_marks() {
    if (!grouping_point_ || !decimal_comma_) return;
    fail(*grouping_point_,
         fmt::format(
             "the point in `{}` may separate thousands, as `{}` on line {} has a decimal comma",
             grouping_point_->text, decimal_comma_->text, decimal_comma_->line),
         "write numbers with a decimal point and no thousands separators");
  }

  Measurement read_row() {
    Measurement row{.id = text("id"), .place = reader_.place_of(row_.front())};
    if (row_.size() > heading_size_) {
      fail(row_[heading_size_], "this row has more fields than the heading",
           "quote a field that holds the separator");
    }
    check_encoding();
    const bool in_us = field("cycles") == nullptr && columns_.contains("us");
    for (const char* required : {"id", in_us ? "us" : "cycles"}) {
      if (field(required) != nullptr) continue;
      fail(row_.front(), fmt::format("this row has no `{}`", required), "fill it in");
    }
    row.program = text("program", row.id.ends_with(".vasm") ? row.id : row.id + ".vasm");
    row.params = params();
    row.group = text("group", "ungrouped");
    row.chip = text("chip");
    row.warm = choice("warm", kTruthNames, 0) % 2 == 1;
    (in_us ? row.us : row.cycles) = figure(in_us ? "us" : "cycles");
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

  // Once, since the whole file has that encoding.
  void check_encoding() {
    for (const std::string_view column : kColumnNames) {
      const TextField* found = field(std::string(column));
      if (found == nullptr || is_foreign_ || is_utf8(found->text)) continue;
      is_foreign_ = true;
      errors_.push_back(encoding_error(reader_.place_of(*found)));
    }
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
    // Semicolons come from the countries that write 1.000, and nobody counts passes in thousandths.
    if (reader_.separator() == ';' && column == "passes" &&
        could_group_thousands(found->text, '.')) {
      fail(*found, fmt::format("the point in `{}` may mark decimals or thousands", found->text),
           "write it without the point");
      return 1;
    }
    if (reader_.separator() != ',' && could_group_thousands(found->text, ',')) {
      fail(*found, fmt::format("the comma in `{}` may mark decimals or thousands", found->text),
           "write it with a decimal point, or without the comma");
      return 1;
    }
    if (reader_.separator() != ',') {
      const bool has_point = found->text.find('.') != std::string::npos;
      if (!grouping_point_ && could_group_thousands(found->text, '.')) grouping_point_ = *found;
      if (!decimal_comma_ && !has_point && found->text.find(',') != std::string::npos) {
        decimal_comma_ = *found;
      }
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
  std::string_view text_;
  DelimitedReader reader_;
  TextRow row_;
  std::map<std::string, std::size_t> columns_;
  std::size_t heading_size_ = 0;
  std::vector<std::string> ignored_columns_;
  std::optional<TextField> grouping_point_;  // the first of each
  std::optional<TextField> decimal_comma_;
  bool is_foreign_ = false;
  Diagnostics errors_;
};

}  // namespace

std::string_view name_of(Metric metric) { return kMetricNames[static_cast<std::size_t>(metric)]; }
std::string_view name_of(Origin origin) { return kOriginNames[static_cast<std::size_t>(origin)]; }
std::string_view name_of(Use use) { return kUseNames[static_cast<std::size_t>(use)]; }
std::string_view name_of(Judge judge) { return kJudgeNames[static_cast<std::size_t>(judge)]; }

std::optional<Pipe> pipe_of(Metric metric) {
  constexpr std::array<std::optional<Pipe>, kMetricNames.size()> kBusyPipes{
      std::nullopt, Pipe::V, Pipe::Mte2, Pipe::Mte3, Pipe::S, std::nullopt};
  return kBusyPipes[static_cast<std::size_t>(metric)];
}

Expected<MeasurementTable> parse_measurements(const std::string& name, std::string_view text) {
  return MeasurementReader(name, text).read();
}

}  // namespace vusim
