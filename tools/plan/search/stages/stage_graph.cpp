#include "tools/plan/search/stages/stage_graph.h"

#include <algorithm>

namespace vusim::plan {

StageGraph::Vertex& StageGraph::vertex(const Layout& layout) {
  const auto [entry, fresh] = vertices_.try_emplace(layout);
  Vertex& vertex = entry->second;
  if (!fresh) return vertex;
  for (Stage& stage : stages_from(layout, goal_, budget_)) {
    if (!stage.in_place && !stage.to.finished && stage.to.bytes() > budget_) continue;
    const Cycles bound = bounds_.of_stage(stage);
    const Cycles total = bound + bounds_.of_layout(stage.to);
    vertex.edges.push_back({std::move(stage), bound, total});
  }
  // The model charges nothing for a loop's scalar work, so ties go to fewer instructions.
  std::ranges::stable_sort(vertex.edges, {}, [](const Edge& edge) {
    return std::pair(edge.rough_total, edge.stage.instructions());
  });
  return vertex;
}

const std::vector<StageGraph::Edge>& StageGraph::edges(const Layout& from) {
  return vertex(from).edges;
}

Cycles StageGraph::distance(const Layout& from) {
  if (from.finished) return Cycles{0};
  Vertex& start = vertex(from);
  if (start.distance) return *start.distance;
  Cycles least = kUnreachable;
  for (const Edge& edge : start.edges) {
    if (edge.rough_total >= least) break;
    least = std::min(least, edge.bound + distance(edge.stage.to));
  }
  start.distance = least;
  return least;
}

}  // namespace vusim::plan
