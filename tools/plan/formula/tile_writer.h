// Vector instructions on a tile whose rows and columns may be known only at run time. The writer
// picks the form with the fewest instructions, and adds the mask writes and barriers.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "tools/plan/code/formula_request.h"
#include "tools/plan/code/layout.h"
#include "tools/plan/code/mask_tracker.h"

namespace vusim::plan {

struct View {
  BufferId buffer = BufferId::Raw;
  DataType type = DataType::F32;
  Expr offset;             // in elements
  std::int64_t pitch = 0;  // 0 if every row is the same
  bool spread = false;     // a row is one block, which stands for all its columns
};

struct Extent {
  Expr count = 1;
  std::int64_t most = 1;
};

struct Area {
  Extent rows;
  Extent columns;
  std::int64_t pitch = 0;  // of the buffers that may be run through as if they had one row

  [[nodiscard]] Expr span() const { return (rows.count - 1) * pitch + columns.count; }
};

class TileWriter {
 public:
  using Body = std::function<void()>;

  explicit TileWriter(const FormulaRequest& formula) : formula_(formula) {}

  // `call` has its opcode, mode and scalar. A block reduction's `to` has an eighth of the columns.
  void apply(const Call& call, const View& to, const std::vector<View>& from, const Area& area);
  // Combines every row of `from` into the one row of `to`.
  void fold_rows(Opcode opcode, const View& to, const View& from, const Area& area);
  // One dense result for each row of at most a repeat.
  void reduce_repeats(Opcode opcode, const View& to, const View& from, const Area& area);
  // Brcb, Compare or Select, on this many dense elements.
  void apply_packed(Call call, const View& to, const std::vector<View>& from, const Expr& count);
  // 0, 1, 2... into a buffer of whole repeats.
  void count_up(const View& to, std::int64_t count);

  void add(Statement statement) { out_.push_back(std::move(statement)); }
  Expr let(const std::string& name, const Expr& value);
  void loop(const std::string& name, const Expr& count,
            const std::function<void(const Expr&)>& body);
  void when(const Expr& condition, const Body& body);
  // After a SyncAll, which drains every pipe.
  void drained() { pending_ = {}; }
  void restore_mask() { masks_.restore(out_); }
  Statements take() { return std::move(out_); }

 private:
  // What V may still be working on.
  struct Pending {
    std::set<BufferId> read;
    std::set<BufferId> written;
    bool anything = false;
  };

  void order(const View& to, const std::vector<View>& from);
  void issue(Call call, const View& to, const std::vector<View>& from);
  void by_rows(const Call& call, const View& to, const std::vector<View>& from, const Area& area);
  void by_strips(const Call& call, const View& to, const std::vector<View>& from, const Area& area);
  Statements nested(const Body& body);
  // A loop whose turns do not depend on each other, and leave the mask as they need it.
  void plain_loop(const std::string& name, const Expr& count,
                  const std::function<void(const Expr&)>& body);

  const FormulaRequest& formula_;
  Statements out_;
  MaskTracker masks_;
  Pending pending_;
};

void aim(Call& call, Role role, const View& view, Space space = Space::Ub);
Call scalar_call(Opcode opcode, double value);

}  // namespace vusim::plan
