// A tuning's trials as a grid, each graded against the fastest at its point.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/sweep/tuning.h"

namespace vusim {

enum class Heat : std::uint8_t { Fastest, Close, Slower, MuchSlower, FarSlower, Dropped };

struct HeatGrade {
  Heat heat;
  char mark;  // so that colour is never the only sign
  std::string_view meaning;
};

inline constexpr HeatGrade kHeatGrades[] = {
    {Heat::Fastest, '*', "fastest"},        {Heat::Close, '~', "within the model's error"},
    {Heat::Slower, '.', "up to 1.5x"},      {Heat::MuchSlower, '+', "up to 3x"},
    {Heat::FarSlower, '#', "slower still"}, {Heat::Dropped, 'x', "dropped"}};

constexpr char mark_of(Heat heat) { return kHeatGrades[static_cast<std::size_t>(heat)].mark; }

// The columns are the values of the last setting that varies; the rows, all else that varies.
struct HeatMap {
  struct Spot {
    Heat heat = Heat::Dropped;
    std::string text;  // the cycles, or the code for which it was dropped
  };
  struct Row {
    std::vector<std::string> values;  // one for each of `row_names`
    std::vector<Spot> spots;
  };

  std::vector<std::string> row_names;
  std::string column_name;
  std::vector<std::string> column_values;
  std::vector<Row> rows;
  std::string cut;  // a sentence, if not all trials are there

  // "Cycles by TILE and BUFFERS"
  [[nodiscard]] std::string title() const;
};

// A larger grid is cut to the part around its first winner.
HeatMap heat_map_of(const Tuning& tuning, std::size_t most_rows, std::size_t most_columns);

}  // namespace vusim
