#include "sim/report/timeline_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "isa/table/instruction_table.h"
#include "sim/analysis/timeline_facts.h"

namespace vusim {
namespace {

constexpr int kRowLabelWidth = 28;
constexpr int kChartColumns = 72;
constexpr int kColumnsPerTick = 12;
constexpr std::size_t kMostInstructionRows = 40;

constexpr char kWorkingGlyph = '#';
constexpr char kQueuedGlyph = '.';
constexpr char kInFlightGlyph = '-';
// By StallReason.
constexpr std::array<char, kStallReasonCount> kStallGlyphs{'i', 'k', 'b', 'f', 'x', 'm', 's', 'd'};

char glyph_of(const Interval& interval) {
  return interval.stall ? kStallGlyphs[static_cast<std::size_t>(*interval.stall)] : kWorkingGlyph;
}

// One row of characters. Each column shows what most of its cycles went to.
class Strip {
 public:
  explicit Strip(Cycles per_column) : per_column_(per_column) {}

  void add(Cycles begin, Cycles end, char glyph) {
    for (std::int64_t column = begin / per_column_; column < kChartColumns; ++column) {
      const Cycles overlap =
          std::min(end, per_column_ * (column + 1)) - std::max(begin, per_column_ * column);
      if (overlap <= Cycles{}) break;
      columns_[column][glyph] += overlap;
    }
  }

  // Draws over `row`.
  [[nodiscard]] std::string text(std::string row = {}) const {
    row.resize(kChartColumns, ' ');
    for (int column = 0; column < kChartColumns; ++column) {
      Cycles most;
      for (const auto& [glyph, cycles] : columns_[column]) {
        if (cycles > most) row[column] = glyph;
        most = std::max(most, cycles);
      }
    }
    row.erase(row.find_last_not_of(' ') + 1);
    return row;
  }

 private:
  Cycles per_column_;
  std::array<std::map<char, Cycles>, kChartColumns> columns_;
};

Cycles cycles_per_column(Cycles end) {
  return Cycles{std::max<std::int64_t>(ceil_div(end.count(), kChartColumns), 1)};
}

std::string chart_row(std::string_view label, std::string_view strip) {
  if (strip.empty()) return fmt::format("{}\n", label.substr(0, label.find_last_not_of(' ') + 1));
  return fmt::format("{:<{}}{}\n", label, kRowLabelWidth, strip);
}

std::string chart_heading(const std::string& title, Cycles end, const Style& style) {
  const Cycles per_column = cycles_per_column(end);
  std::string ticks;
  for (int column = 0; column < kChartColumns && per_column * column <= end;
       column += kColumnsPerTick) {
    ticks.resize(column, ' ');
    ticks += "|" + grouped(per_column * column);
  }
  return fmt::format("\n{}, {} a column\n{}", style.paint(Tone::Strong, title),
                     counted(per_column.count(), "cycle"), chart_row("  cycle", ticks));
}

std::string pipe_rows(const Result& result, std::size_t core) {
  const Timeline& timeline = *result.timing.timeline;
  const std::string prefix = timeline.lanes.size() > 1 ? fmt::format("core {} ", core) : "";
  std::string rows;
  for (const Pipe pipe : kPipes) {
    const std::vector<Interval>& lane = timeline.lanes[core][index_of(pipe)];
    if (lane.empty()) continue;
    Strip strip(cycles_per_column(result.timing.cycles));
    for (const Interval& interval : lane) {
      strip.add(interval.begin, interval.end, glyph_of(interval));
    }
    rows += chart_row(fmt::format("  {}{}", prefix, name_of(pipe)), strip.text());
  }
  return rows;
}

std::size_t last_core_to_finish(const Timeline& timeline) {
  const auto end_of = [](const auto& lanes) {
    Cycles end;
    for (const std::vector<Interval>& lane : lanes) {
      if (!lane.empty()) end = std::max(end, lane.back().end);
    }
    return end;
  };
  return std::ranges::max_element(timeline.lanes, {}, end_of) - timeline.lanes.begin();
}

std::string instruction_row(const Result& result, OpRef ref, Cycles per_column) {
  const Timeline& timeline = *result.timing.timeline;
  const Op& op = result.program.trace[ref];
  const OpTimes& times = times_of(timeline, ref);
  Strip life(per_column);
  life.add(times.dispatched, times.started, kQueuedGlyph);
  life.add(times.started, times.completed, kInFlightGlyph);
  // Work is drawn last, so that a short instruction never vanishes behind its stalls.
  Strip stalls(per_column);
  Strip work(per_column);
  for (const Interval& interval : timeline.lanes.front()[index_of(paying_pipe(op))]) {
    if (interval.begin > times.completed) break;
    if (interval.op != ref) continue;
    (interval.stall ? stalls : work).add(interval.begin, interval.end, glyph_of(interval));
  }
  const std::string label =
      fmt::format("{} {:>3} {:<16.16} {}", times.critical ? '*' : ' ',
                  op.inserted ? "+" : std::to_string(result.program.trace[op.site].line),
                  name_of(op.opcode), name_of(paying_pipe(op)));
  return chart_row(label, work.text(stalls.text(life.text())));
}

std::string instruction_chart(const Result& result, const Style& style) {
  const OpList& ops = result.program.trace.cores.front();
  std::vector<OpRef> shown;
  Cycles end;
  std::uint32_t index = 0;
  for (; index < ops.size() && shown.size() < kMostInstructionRows; ++index) {
    if (ops[index].opcode == Opcode::Discard || is_launch_boundary(ops[index])) continue;
    shown.push_back({0, index});
    end = std::max(end, times_of(*result.timing.timeline, shown.back()).completed);
  }
  std::string title =
      index < ops.size() ? fmt::format("The first {} instructions", shown.size()) : "Instructions";
  if (result.program.trace.cores.size() > 1) title += " of core 0";
  std::string chart = chart_heading(title, end, style);
  for (const OpRef ref : shown) chart += instruction_row(result, ref, cycles_per_column(end));
  return chart;
}

std::string glyph_legend(const Result& result) {
  std::vector<std::string> stalls;
  for (std::size_t reason = 0; reason < kStallReasonCount; ++reason) {
    const auto occurs = [&](const SiteCost& site) { return site.split.stalls[reason] > Cycles{}; };
    if (!std::ranges::any_of(result.timing.sites, occurs)) continue;
    stalls.push_back(
        fmt::format("{} {}", kStallGlyphs[reason], name_of(static_cast<StallReason>(reason))));
  }
  return fmt::format("  {} working  {} queued  {} in flight  * on the critical path{}\n{}",
                     kWorkingGlyph, kQueuedGlyph, kInFlightGlyph,
                     result.insertions.empty() ? "" : "  + inserted by auto-sync",
                     stalls.empty() ? "" : "  stalls: " + join(stalls, "  ") + "\n");
}

}  // namespace

std::string timeline_text(const Result& result, const Style& style) {
  if (!result.timing.timeline || result.timing.cycles == Cycles{}) return "";
  std::string text = chart_heading("Timeline", result.timing.cycles, style) + pipe_rows(result, 0);
  if (const std::size_t last = last_core_to_finish(*result.timing.timeline); last != 0) {
    text += pipe_rows(result, last);
  }
  return text + instruction_chart(result, style) + "\n" + glyph_legend(result);
}

}  // namespace vusim
