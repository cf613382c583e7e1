#include "sim/provenance/census.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace vusim::provenance {
namespace {

// What changes from one element to the next.
struct Boundary {
  std::int64_t element = 0;
  Weight weight = 0;
  std::int32_t strays = 0;
};

void enrol(Cohort& cohort, ElementRun run) {
  if (!cohort.first_runs.empty() && cohort.first_runs.back().end == run.begin) {
    cohort.first_runs.back().end = run.end;
  } else if (cohort.first_runs.size() < Cohort::kListedRuns) {
    cohort.first_runs.push_back(run);
  }
  cohort.size += run.end - run.begin;
  cohort.last = run.end - 1;
}

// Every element has the first one's weight, and reaches only its own output.
bool is_uniform(std::span<const Reach> elements, std::int64_t first_home, bool home_moves) {
  const Weight weight = elements.front().weight;
  if (!home_moves) {
    return elements.front().ends_only_in(first_home) &&
           std::memcmp(elements.data(), elements.data() + 1,
                       elements.size_bytes() - sizeof(Reach)) == 0;
  }
  Weight differences = 0;
  for (const Reach reach : elements) {
    differences |= (reach.weight ^ weight) | (reach.tagged ^ weight * scatter(first_home++));
  }
  return differences == 0;
}

}  // namespace

Census::Census(BufferId input, const Trace& trace, const Intent& intent, Grain grain)
    : input_(input),
      buffer_(trace[input]),
      homes_(intent.has_homes(buffer_) ? intent.reduction() : nullptr),
      grain_(grain),
      rows_are_alike_(homes_ != nullptr && buffer_.dense() &&
                      homes_->operand.columns == buffer_.shape.columns &&
                      reduced(homes_->operand, homes_->axes).rows == 1) {}

void Census::credit(Bytes address, std::span<const Reach> cells) {
  const ByteRange given{address, address + grain_.size() * std::ssize(cells)};
  if (!given.overlaps(buffer_.bytes)) return;
  const Bytes size = size_of(buffer_.type);
  const Bytes pitch = size * std::max(buffer_.pitch, buffer_.shape.columns);
  for (std::int64_t row = std::max(address - buffer_.bytes.begin, Bytes{0}) / pitch;
       row < buffer_.shape.rows; ++row) {
    const ByteRange elements = buffer_.row(row);
    if (elements.begin >= given.end) break;
    const Bytes begin = std::max(elements.begin, given.begin);
    const Bytes end = std::min(elements.end, given.end);
    if (begin >= end) continue;
    const std::int64_t first = row * buffer_.shape.columns + (begin - elements.begin) / size;
    const std::span<const Reach> rest = cells.subspan(grain_.cell_at(begin - address));
    const std::int64_t width = grain_.cells_in(end - begin);
    if (!credit_uniform_row(first, rest.first(width))) {
      credit_row(first, rest.first(width));
    } else if (rows_are_alike_ && end - begin == pitch) {
      const std::span<const Reach> later = rest.subspan(width);
      const std::int64_t equal = std::ranges::mismatch(later, rest).in1 - later.begin();
      const std::int64_t copies = std::min(equal / width, buffer_.shape.rows - row - 1);
      const std::int64_t columns = buffer_.shape.columns;
      append({{first + columns, first + columns * (copies + 1)}, rest.front().weight});
      row += copies;
    }
  }
}

bool Census::credit_uniform_row(std::int64_t first, std::span<const Reach> cells) {
  if (grain_.cells_in(size_of(buffer_.type)) != 1 ||
      !is_uniform(cells, home_of(first), home_moves())) {
    return false;
  }
  append({{first, first + std::ssize(cells)}, cells.front().weight});
  return true;
}

void Census::credit_row(std::int64_t first, std::span<const Reach> cells) {
  const std::int64_t width = grain_.cells_in(size_of(buffer_.type));
  const std::int64_t count = std::ssize(cells) / width;
  const std::int64_t first_home = home_of(first);
  const bool moves = home_moves();
  const auto reach_at = [&](std::int64_t index) {
    return width == 1 ? cells[index] : total(cells.subspan(index * width, width));
  };
  const auto strays_at = [&](std::int64_t index, Reach reach) {
    return homes_ != nullptr && !reach.ends_only_in(first_home + (moves ? index : 0));
  };
  for (std::int64_t begin = 0, end = 0; begin < count; begin = end) {
    const Reach reach = reach_at(begin);
    const bool strays = strays_at(begin, reach);
    for (end = begin + 1; end < count; ++end) {
      const Reach next = reach_at(end);
      if (!moves && next == reach) continue;
      if (next.weight != reach.weight || strays_at(end, next) != strays) break;
    }
    append({{first + begin, first + end}, reach.weight, strays});
  }
}

void Census::append(Credit credit) {
  if (credit.weight == 0 && !credit.strays) return;
  Credit* last = credits_.empty() ? nullptr : &credits_.back();
  if (last != nullptr && last->elements.end == credit.elements.begin &&
      last->weight == credit.weight && last->strays == credit.strays) {
    last->elements.end = credit.elements.end;
  } else {
    credits_.push_back(credit);
  }
}

std::vector<Cohort> Census::cohorts() const {
  std::vector<Boundary> boundaries;
  boundaries.reserve(2 * credits_.size() + 1);
  for (const Credit& credit : credits_) {
    const std::int32_t strays = credit.strays ? 1 : 0;
    boundaries.push_back({credit.elements.begin, credit.weight, strays});
    boundaries.push_back({credit.elements.end, 0 - credit.weight, -strays});
  }
  std::ranges::sort(boundaries, {}, &Boundary::element);
  boundaries.push_back({buffer_.shape.elements()});

  std::map<std::pair<Weight, bool>, std::size_t> index;
  std::vector<Cohort> cohorts;
  Boundary state;
  for (const Boundary& next : boundaries) {
    if (next.element > state.element) {
      const bool strays = state.strays > 0;
      const auto entry = index.try_emplace({state.weight, strays}, cohorts.size());
      if (entry.second) cohorts.push_back({input_, state.weight, strays});
      enrol(cohorts[entry.first->second], {state.element, next.element});
    }
    state = {next.element, state.weight + next.weight, state.strays + next.strays};
  }
  std::ranges::sort(cohorts, [](const Cohort& a, const Cohort& b) {
    return a.size != b.size ? a.size > b.size : a.first() < b.first();
  });
  return cohorts;
}

}  // namespace vusim::provenance
