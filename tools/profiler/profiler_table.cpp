#include "tools/profiler/profiler_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "isa/diagnostics/spelling.h"
#include "isa/io/delimited.h"
#include "isa/io/text.h"

namespace vusim {
namespace {

constexpr double kLargestProfilerFigure = 1e15;
// Rounding takes a ratio a little above 1; a percentage would be far above.
constexpr double kLargestRatio = 1.5;
constexpr double kBytesPerKb = 1024;

// By Pipe.
constexpr std::array<std::string_view, kPipeCount> kProfilerPipes{"scalar", "vec", "mte2", "mte3"};

// `Task Duration(us)` and `task_duration (us)` are one column.
std::string column_key(std::string_view heading) {
  std::string key = lower_case(heading);
  std::erase_if(key, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return key;
}

class ProfilerTableReader {
 public:
  ProfilerTableReader(const std::string& path, std::string_view text)
      : reader_(path, text), table_{path} {}

  Expected<ProfilerTable> read() {
    if (!reader_.find_heading(row_, [&](const TextRow&) { return read_heading(); })) return table_;
    const TextRow heading = row_;
    while (!error_ && reader_.next(row_)) {
      // Files that were joined repeat their heading.
      if (std::ranges::equal(row_, heading, {}, &TextField::text, &TextField::text)) continue;
      if (row_.size() != heading.size()) check_length(heading.size());
      table_.rows.push_back(read_row());
    }
    if (reader_.error()) return *reader_.error();
    if (error_) return *error_;
    return std::move(table_);
  }

 private:
  using Kind = ProfilerTable::Kind;

  bool read_heading() {
    columns_.clear();
    for (std::size_t index = 0; index < row_.size(); ++index) {
      columns_.emplace(column_key(row_[index].text), index);
    }
    const bool timed = has("aiv_total_cycles") || has("aiv_time(us)");
    if (has("block_id") && timed) {
      table_.kind = Kind::Cores;
    } else if (has("Op Name") && (timed || has("Task Duration(us)"))) {
      table_.kind = Kind::Launches;
    }
    return table_.kind != Kind::Other;
  }

  // The profiler fills every field, so a short row was cut off and a long one has slipped.
  void check_length(std::size_t wanted) {
    if (row_.size() + 1 == wanted) return;  // a spreadsheet may have emptied the last
    fail(row_.back(),
         fmt::format("this row has {} fields, and the heading {}", row_.size(), wanted),
         "give the file as the profiler wrote it");
  }

  ProfilerRow read_row() {
    ProfilerRow row{
        .name = text("Op Name"),
        .shapes = text("Input Shapes"),
        .task_us = positive({"Task Duration(us)"}),
        // In a mixed kernel, the Mix figure counts the vector cores.
        .blocks = positive({"Mix Block Num", "Mix Block Dim", "Block Num", "Block Dim"}),
        .clock_mhz = positive({"Current Freq"}),
        .cycles = positive({"aiv_total_cycles"}),
        .time_us = positive({"aiv_time(us)"})};
    if (text("Task Type") == "MIX_AIV") row.blocks = positive({"Block Num", "Block Dim"});
    for (const Pipe pipe : kPipes) {
      const std::string_view name = kProfilerPipes[index_of(pipe)];
      const double longest = row.time_us ? *row.time_us * kLargestRatio : kLargestProfilerFigure;
      const std::optional<double> time = figure(fmt::format("aiv_{}_time(us)", name), longest);
      const std::optional<double> ratio = figure(fmt::format("aiv_{}_ratio", name), kLargestRatio);
      // A time has more digits than a ratio, where there is one.
      row.busy[index_of(pipe)] = time && row.time_us ? *time / *row.time_us : ratio;
    }
    if (const auto kb = figure("GM_to_UB_datas(KB)")) row.read_bytes = *kb * kBytesPerKb;
    if (const auto kb = figure("UB_to_GM_datas(KB)")) row.written_bytes = *kb * kBytesPerKb;
    return row;
  }

  [[nodiscard]] bool has(std::string_view column) const {
    return columns_.contains(column_key(column));
  }

  // Null if there is no such column, or the row has no value in it.
  [[nodiscard]] const TextField* field(std::string_view column) const {
    const auto found = columns_.find(column_key(column));
    if (found == columns_.end() || found->second >= row_.size()) return nullptr;
    const std::string& text = row_[found->second].text;
    return text.empty() || text == "N/A" || text == "NA" ? nullptr : &row_[found->second];
  }

  std::string text(std::string_view column) {
    const TextField* found = field(column);
    if (found != nullptr && !error_ && !is_utf8(found->text)) {
      error_ = encoding_error(reader_.place_of(*found));
    }
    return found != nullptr ? found->text : "";
  }

  std::optional<double> figure(std::string_view column, double most = kLargestProfilerFigure) {
    const TextField* found = field(column);
    if (found == nullptr) return std::nullopt;
    const std::optional<double> value = parse_real(found->text);
    if (value && *value >= 0 && *value <= most) return value;
    fail(*found, fmt::format("`{}` cannot be `{}`", column, found->text),
         fmt::format("give the file as the profiler wrote it: a number from 0 to {:g}, with a "
                     "decimal point",
                     most));
    return std::nullopt;
  }

  // From the first of the columns that has one.
  std::optional<double> positive(std::initializer_list<std::string_view> columns) {
    for (const std::string_view column : columns) {
      if (const std::optional<double> value = figure(column); value > 0) return value;
    }
    return std::nullopt;
  }

  void fail(const TextField& at, std::string message, std::string fix) {
    if (!error_) {
      error_ = diagnose(Code::Input, reader_.place_of(at), std::move(message), std::move(fix));
    }
  }

  DelimitedReader reader_;
  ProfilerTable table_;
  TextRow row_;
  std::map<std::string, std::size_t> columns_;
  std::optional<Diagnostic> error_;
};

}  // namespace

Expected<ProfilerTable> parse_profiler_table(const std::string& path, std::string_view text) {
  return ProfilerTableReader(path, text).read();
}

}  // namespace vusim
