// Works out a buffer's shape, place and data from its declaration.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "isa/asm/expand/context.h"

namespace vusim::vasm {

class Declarations {
 public:
  explicit Declarations(Context& context) : context_(context) {}

  // The first core to get here creates the buffer; the others must describe the same one.
  Address declare(const BufferStatement& statement);

  std::vector<DataSpec> take_data();

 private:
  struct Description {
    Buffer buffer;  // its bytes start at 0 unless it is `placed`
    bool placed = false;
    DataSpec data;
  };

  struct Memory {
    Bytes next;                         // where buffers without `@` have got to
    std::multimap<Bytes, Bytes> ahead;  // begin and end of those with `@` not yet passed
  };

  Description describe(const BufferStatement& statement);
  void read_shape(const BufferStatement& statement, Buffer& buffer);
  std::int64_t read_extent(NodeId node);
  Bytes read_address(const BufferStatement& statement);
  DataSpec read_data(const BufferStatement& statement, const Buffer& buffer);
  void check_random_bounds(const BufferStatement& statement, const DataSpec& data, DataType type);
  void count_data(const Buffer& buffer);
  BufferId create(const Description& description);

  Context& context_;
  std::array<Memory, 2> memories_;
  Bytes initialised_bytes_;
  Bytes output_bytes_;
  std::vector<Description> described_;  // by BufferId
  std::unordered_map<NameId, BufferId> ids_;
};

}  // namespace vusim::vasm
