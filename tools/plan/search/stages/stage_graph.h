// The layouts that a search can reach and the stages between them, built as they are asked for.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tools/plan/search/bounds.h"

namespace vusim::plan {

inline constexpr Cycles kUnreachable{INT64_MAX / 4};

class StageGraph {
 public:
  struct Edge {
    Stage stage;
    Cycles bound;        // of the stage itself
    Cycles rough_total;  // a quick bound on the stage and all that must follow it
  };

  // Stages whose output would not fit `budget` are left out.
  StageGraph(const Chip& chip, const Goal& goal, Bytes budget)
      : bounds_(chip, goal), goal_(goal), budget_(budget) {}

  // In order of `rough_total`. They stay where they are.
  const std::vector<Edge>& edges(const Layout& from);
  // The least sum of stage bounds on any way to z.
  Cycles distance(const Layout& from);

 private:
  struct Vertex {
    std::vector<Edge> edges;
    std::optional<Cycles> distance;
  };

  Vertex& vertex(const Layout& layout);

  Bounds bounds_;
  Goal goal_;
  Bytes budget_;
  std::map<Layout, Vertex> vertices_;
};

}  // namespace vusim::plan
