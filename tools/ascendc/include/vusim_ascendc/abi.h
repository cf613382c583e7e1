// What the Ascend C headers ask of the runtime library. The headers only pack their arguments into
// these plain structs, so a kernel compiles quickly; all the lowering is in the library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/table/opcode.h"

// The last parameter of every interface that may cost time or be at fault.
#define VUSIM_CALLER ::vusim::abi::Caller at = ::vusim::abi::Caller::here()

namespace vusim::abi {

// The line of the kernel that made a call.
class Caller {
 public:
  static constexpr Caller here(const char* file = __builtin_FILE(), int line = __builtin_LINE(),
                               const char* function = __builtin_FUNCTION()) {
    return Caller(file, line, function);
  }
  constexpr const char* file() const { return file_; }
  constexpr int line() const { return line_; }
  constexpr const char* function() const { return function_; }

 private:
  constexpr explicit Caller(const char* file, int line, const char* function)
      : file_(file), function_(function), line_(line) {}

  const char* file_;
  const char* function_;
  int line_;
};

using vusim::Opcode;

// These two mirror the simulator's own enumerations.
enum class Type : std::uint8_t { F16, F32, Bf16, I8, U8, I16, U16, I32, U32, I64, I4 };
enum class Unit : std::uint8_t { S, V, Mte2, Mte3, All };

inline constexpr std::int32_t kNone = -1;

// A view of the Unified Buffer.
struct Local {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
  std::int32_t buffer = kNone;  // what bounds it; none for a tensor that was never given memory
  std::int32_t slot = kNone;    // the queue's buffer that it came from
  Type type = Type::U8;
};

// A view of global memory. `base` tells the allocation, even when `offset` has left it.
struct Global {
  void* base = nullptr;
  std::int64_t offset = 0;
  Type type = Type::U8;
  bool reads_bypass = false;  // the L2 cache
  bool writes_bypass = false;
  bool is_sized = false;  // its tensor was given a number of elements

  constexpr bool bypasses(bool writes) const { return writes ? writes_bypass : reads_bypass; }
};

// Making a view costs the scalar unit time, and issues nothing.
void note_view();

// C++ that these headers take and the vendor's do not. Only the types show it, so a header tells.
enum class Liberty : std::uint8_t {
  ScalarType,
  CountFormOption,
  NoVariable,
  ConstGlobal,
  QueueOfDepthZero,
  QueueWithDepth,
  CountedBuffer,
  ExtremeWithoutIndex,
};

void note_liberty(Liberty liberty, Caller at);

// A mask argument in its continuous or its bitwise form.
struct Mask {
  constexpr Mask(std::uint64_t lanes = 0) : low(lanes) {}
  template <class Word>
  constexpr Mask(const Word* words) : low(words[0]), high(words[1]), bitwise(true) {}

  std::uint64_t low = 0;
  std::uint64_t high = 0;
  bool bitwise = false;
};

// How much a call works on. `repeat` is wider than the vendor's, so that a wrap can be reported.
struct Extent {
  bool counted = false;
  bool set_mask = true;
  std::int64_t count = 0;
  Mask mask;
  std::int64_t repeat = 1;
};

constexpr Extent counted(std::int64_t count, bool set_mask = true) {
  return {true, set_mask, count, {}, 1};
}
constexpr Extent masked(Mask mask, std::int64_t repeat, bool set_mask = true) {
  return {false, set_mask, 0, mask, repeat};
}

// For a count form that has no `isSetMask` in the vendor's headers.
template <bool... kIsSetMask>
Extent counted_despite(std::int64_t count, Caller at) {
  if (sizeof...(kIsSetMask) > 0) note_liberty(Liberty::CountFormOption, at);
  return counted(count, (kIsSetMask && ...));
}

struct Strided {
  Local tensor;
  std::int64_t block = 1;
  std::int64_t repeat = 8;
};

// One vector instruction.
struct VectorCall {
  Opcode opcode;
  Extent extent;
  Strided dst{};
  Strided src0{};
  Strided src1{};
  std::uint64_t scalar = 0;
  int mode = 0;
  Local bits{};              // of a Select, whose `mode` is a SELMODE
  bool by_register = false;  // a Select that has no mask argument
};

void issue_vector(const VectorCall& call, Caller at);
// An operator of tensors, on all of `dst`.
void assign(Opcode opcode, const Local& dst, const Local& src0, const Local& src1, Caller at);

// Masks and registers.
void set_mask_mode(bool counter, Caller at);
void set_mask(Mask mask, Caller at);
void reset_mask(Caller at);
void reset_state(Caller at);
void set_saturation(int mode, bool on, Caller at);  // a SaturationMode
bool saturation(int mode, Caller at);
void set_deq_scale(std::uint16_t half_bits, Caller at);
std::uint64_t read_accumulator(Type type, Caller at);
std::uint64_t read_extreme(Type type, std::uint64_t& index, Caller at);

// Single elements.
std::uint64_t get_value(const Local& element, Caller at);
std::uint64_t get_value(const Global& element, Caller at);
void set_value(const Local& element, std::uint64_t bits, Caller at);
void set_value(const Global& element, std::uint64_t bits, Caller at);
std::uint64_t get_value_uncached(const Global& element, Caller at);
void set_value_uncached(const Global& element, std::uint64_t bits, Caller at);
void clean_data_cache(const Global& line, bool everything, Caller at);
// GetSize of a GlobalTensor that was given none.
void note_unset_size(Caller at);

// Transfers. A copy between two `Local`s has no global side.
struct Transfer {
  enum class Route : std::uint8_t { In, Out, Within };
  enum class Form : std::uint8_t { Count, Blocks, Padded };

  Route route = Route::In;
  Local local;  // the destination of a copy within the UB
  Global global;
  Local source;
  Form form = Form::Count;
  std::int64_t length = 0;  // in bytes; but in blocks in the `Blocks` form
  std::int64_t bursts = 1;
  std::int64_t src_gap = 0;
  std::int64_t dst_gap = 0;
  bool pad = false;
  std::uint8_t left = 0;
  std::uint8_t right = 0;
  std::uint64_t pad_value = 0;
};

enum class Atomic : std::uint8_t { None, Add, Max, Min };

void transfer(const Transfer& transfer, Caller at);
void set_pad_value(std::uint64_t bits, Caller at);
void set_atomic(Atomic mode, Caller at);
void set_atomic_type(Type type, Caller at);

// Synchronisation.
struct Event {
  Unit from = Unit::S;
  Unit to = Unit::S;
};

void barrier(Unit unit, Caller at);
void set_flag(Event event, std::int64_t id, Caller at);
void wait_flag(Event event, std::int64_t id, Caller at);
void sync_all(Caller at);
void sync_with_cubes(Caller at);
void sync_through(const Global& flags, const Local& copy, std::int64_t cores, Caller at);
// Of the calling kernel, by the name of its KernelMetaType.
bool declare_task(const char* type);
int fetch_event(Event event, Caller at);
int allocate_event(Event event, Caller at);
void release_event(Event event, int id, Caller at);

// The layout of the Unified Buffer. Pools and queues are known by number.
inline constexpr std::int32_t kPipePool = 0;

struct QueueKind {
  Event filled;  // EnQue sets it; FreeTensor sets the reverse
  int depth = 1;
};

struct QueueStatus {
  int enqueued = 0;
  int idle = 0;
};

void open_pipe(void* pipe, Caller at);
void overwrite_pipe(void* pipe, Caller at);  // with a copy of another
void close_pipe(void* pipe, bool drain, Caller at);
void* current_pipe();
void reset_pool(std::int32_t pool, Caller at);
std::int32_t make_pool(std::int32_t parent, std::int64_t bytes, std::int64_t most_buffers,
                       std::int32_t shared, Caller at);
Local place_tensor(Type type, std::int64_t address, std::int64_t bytes, Caller at);
Local make_buffer(std::int32_t pool, std::int64_t bytes, Caller at);
Local view_buffer(const Local& buffer, Type type, std::int64_t offset, std::int64_t bytes,
                  Caller at);
Local view_at(std::int64_t address);  // of a UB pointer, which has no bounds of its own
Local spare_memory(Type type, Caller at);
std::int32_t make_queue(std::int32_t pool, QueueKind kind, std::int64_t buffers, std::int64_t bytes,
                        Caller at);
Local allocate_tensor(std::int32_t queue, Type type, Caller at);
void enqueue(std::int32_t queue, const Local& tensor, Event filled, Caller at);
// The oldest tensor, unless `slot` names one.
Local dequeue(std::int32_t queue, Type type, std::int32_t slot, Event filled, Caller at);
void free_tensor(std::int32_t queue, const Local& tensor, Caller at);
void free_events(std::int32_t queue, Caller at);
QueueStatus queue_status(std::int32_t queue, Caller at);

// Library calls, each of many instructions. A `work` without memory means the spare memory.
enum class Reduction : std::uint8_t { Sum, Max, Min, Mean };

struct ReduceCall {
  Reduction kind = Reduction::Sum;
  Local dst;
  Local src;
  Local work;
  Extent extent;
  std::int64_t src_repeat = 8;
  bool with_index = false;
};

struct MatrixCall {
  Local dst;
  Local src;
  Local work;
  std::int64_t rows = 1;
  std::int64_t columns = 0;
  bool along_rows = true;  // each row gives one result, or is filled with one element
  bool reuse_source = false;
  bool rows_padded = true;
};

// Equal shapes are one row that is copied once; a single element fills one row.
inline MatrixCall broadcast_call(const Local& dst, const Local& src, const Local& work,
                                 int dimensions, int axis, const std::uint32_t* dst_shape,
                                 const std::uint32_t* src_shape) {
  const std::int64_t rows = dimensions == 2 ? dst_shape[0] : 1;
  const std::int64_t columns = dst_shape[dimensions - 1];
  const std::int64_t given =
      std::int64_t{dimensions == 2 ? src_shape[0] : 1} * src_shape[dimensions - 1];
  if (given == rows * columns) return {dst, src, work, 1, given, false};
  if (given == 1) return {dst, src, work, 1, rows * columns, true};
  return {dst, src, work, rows, columns, axis == 1};
}

// clang-format off
enum class Function : std::uint8_t {
  Log, Log2, Log10, Floor, Ceil, Round, Trunc, Frac, Tanh, Erf,
  Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Asinh, Acosh, Atanh, Sign, ClampMin, ClampMax,
  Exp, Axpy, Power, PowerByScalar, PowerOfScalar, Xor,
  Gelu, FasterGelu, Sigmoid, Silu, Swish, GeGLU, SwiGLU,
};
// clang-format on

struct MathsCall {
  Function function;
  bool reuse_source = false;
  Local dst;
  Local src;
  Local work;
  std::int64_t count = 0;
  float scalar = 0;
  Local other{};  // an exponent, or what a gate multiplies
};

// A norm or a softmax of each row. An optional tensor that has no memory is left out.
struct RowsCall {
  Local dst;
  Local src;
  Local work;
  std::int64_t rows = 0;
  std::int64_t length = 0;
  std::int64_t pitch = 0;
  float epsilon = 0;
  Local gamma{};
  Local beta{};
  Local means{};
  Local variances{};
  Local rstds{};  // reciprocals of the standard deviations
};

void reduce(const ReduceCall& call, Caller at);
void reduce_matrix(Reduction kind, const MatrixCall& call, Caller at);
void sum_rows(const MatrixCall& call, std::int64_t pitch, bool mean, Caller at);
void broadcast(const MatrixCall& call, Caller at);
// Of `images` matrices, one behind the other.
void transpose_images(const MatrixCall& call, std::int64_t images, Caller at);
void maths(const MathsCall& call, Caller at);
void rms_norm(const RowsCall& call, Caller at);
void layer_norm(const RowsCall& call, Caller at);
void normalize(const RowsCall& call, Caller at);
void softmax(const RowsCall& call, const Local& sums, const Local& peaks, Caller at);
// Fills `dst`'s rows whose peak has these bits, and tells whether there was one.
bool replace_rows(const RowsCall& call, const Local& peaks, std::uint64_t bits, float value,
                  Caller at);
void make_indices(const Strided& dst, const Extent& extent, double first, Caller at);
void progression(const Local& dst, std::int64_t count, double first, double step, Caller at);
// The value is staged in the spare memory, in up to 255 units of `unit` bytes.
void fill_global(const Global& dst, std::int64_t count, std::uint64_t bits, int unit, Caller at);

// Instructions with more operands or more state than a VectorCall has.
struct CompactCall {
  Local dst;
  Strided src;
  Strided bits;
  int pattern = 0;  // a fixed one; -1 takes the bits
  bool counter_mode = false;
  std::int64_t count = 0;  // of each repeat
  std::int64_t repeat = 0;
};

struct BlockListCall {
  Type type = Type::F16;
  const std::uint64_t* dst = nullptr;  // sixteen addresses each
  const std::uint64_t* src = nullptr;
  std::int64_t repeat = 1;
  std::int64_t dst_repeat = 0;
  std::int64_t src_repeat = 0;
  bool dst_high = false;
  bool src_high = false;
};

struct MergeCall {
  Local dst;
  const Local* lists = nullptr;  // four of each
  const std::uint16_t* lengths = nullptr;
  int valid = 0;  // a bit for each list that takes part
  bool stops = false;
  std::int64_t repeat = 1;
};

std::uint64_t compact(const CompactCall& call, Caller at);
void transpose_blocks(const BlockListCall& call, Caller at);
void merge(const MergeCall& call, Caller at);
// Makes one list in `dst` of its sorted groups of 32 records.
void merge_fully(const Local& dst, const Local& scratch, std::int64_t groups, Caller at);
// With GetRsvdCnt or GetMrgSortResult.
std::uint64_t read_counts(Opcode opcode, Caller at);
// The low half of the compare register, which a Select may take its scalar or an address from.
std::uint64_t compare_register_word(Caller at);

// The call runs as other instructions than the chip's, which the report mentions.
void note_stand_in(const char* interface, Caller at);

// The rest.
std::uint64_t convert(Type to, double value, int round_mode);
std::int64_t system_cycle(Caller at);
std::uint64_t tiling_key();
void set_tiling_key(std::uint64_t key);
void*& system_workspace();
int chip_cores();
void print(const char* format, ...);
void dump(const Local& tensor, std::uint32_t tag, std::int64_t count, Caller at);
void dump(const Global& tensor, std::uint32_t tag, std::int64_t count, Caller at);
// These end the launch.
void trap(const char* reason, Caller at);
void unsupported(const char* interface, Caller at);

// Launches.
struct LaunchCall {
  const char* kernel = nullptr;
  const char* argument_names = nullptr;  // as written, with commas between them
  std::int64_t blocks = 1;
  const void* const* pointers = nullptr;  // per argument; null for one that is no pointer
  std::size_t argument_count = 0;
  void (*run)(void* closure) = nullptr;
  void* closure = nullptr;
};

void launch(const LaunchCall& call, Caller at);
// A program carries the text of its sources, for its reports and its `allow` comments.
bool note_source(const char* path, const char* text);
void* allocate_shared(std::size_t bytes);
void free_shared(void* memory);

// Its debug information names a type, so its address leads the runtime to that type's fields.
template <class T>
void layout_anchor() {
  static volatile std::size_t size;  // its own, so that no optimiser merges two anchors
  size = sizeof(T);
}
using Anchor = void (*)();

struct StructType {
  Anchor anchor = nullptr;
  std::size_t size = 0;
};

bool register_tiling_struct(StructType type);
bool choose_tiling_struct(const char* name);
// Where tiling data is to be read as that struct. Data of another size ends the launch.
const void* find_tiling(const void* tiling, StructType type, Caller at);

// A kernel that a program or a command line launches.
struct Parameter {
  enum class Kind : std::uint8_t { Pointer, Local, Global, Signed, Unsigned, Real, Struct };

  Kind kind = Kind::Struct;
  Type type = Type::U8;  // of a pointer's or a tensor's elements, or of a real
  std::size_t size = 0;
  Anchor anchor = nullptr;  // of a struct, or of the one that a pointer is to
};

struct Argument {
  void* data = nullptr;  // a buffer, or the bytes of a value
  std::int64_t bytes = 0;
  Local local;
};

struct KernelEntry {
  const char* name = nullptr;
  const char* parameter_names = nullptr;
  const Parameter* parameters = nullptr;
  std::size_t parameter_count = 0;
  void (*run)(const Argument* arguments) = nullptr;
};

bool register_kernel(const KernelEntry& entry, Caller at);
int run_from_command_line(int argc, char** argv);

}  // namespace vusim::abi
