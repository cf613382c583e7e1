#include "tools/ascendc/runtime/calls/portability.h"

#include <fmt/core.h>

#include <algorithm>

namespace vusim::abi {
namespace {

struct LibertyText {
  const char* message;
  const char* fix;
};

LibertyText describe_liberty(Liberty liberty) {
  switch (liberty) {
    case Liberty::ScalarType:
      return {"the vendor's compiler refuses a scalar of another type than the tensors' elements",
              "cast the scalar, or name the type, as in Muls<half>(...)"};
    case Liberty::CountFormOption:
      return {"the vendor's count form of this call has no isSetMask",
              "leave that template argument out, or use the form with a mask and a repeat count"};
    case Liberty::NoVariable:
      return {
          "the vendor's call takes this tensor by a reference that is not const, so its "
          "compiler refuses a temporary or a constant",
          "put the tensor into a variable first"};
    case Liberty::ConstGlobal:
      return {"the vendor's compiler refuses SetValue on a const GlobalTensor",
              "drop the const, or assign to tensor(index)"};
    case Liberty::QueueOfDepthZero:
      return {
          "the vendor's compiler refuses this call on a queue of depth 0",
          "give the queue a depth, or use AllocTensor(tensor), EnQue(tensor) and DeQue(tensor)"};
    case Liberty::QueueWithDepth:
      return {"the vendor's compiler takes this form only on a queue of depth 0",
              "use the form that returns the tensor, or declare the queue with a depth of 0"};
    case Liberty::CountedBuffer:
      return {"the vendor's InitBuffer takes a number of buffers only for a queue",
              "give a TBuf its bytes alone"};
    case Liberty::ExtremeWithoutIndex:
      break;
  }
  return {"on an A2 the vendor's library leaves the value unset unless the index is asked for too",
          "pass a second variable, for the index"};
}

}  // namespace

void note_liberty(Liberty liberty, Caller at) {
  const LibertyText text = describe_liberty(liberty);
  enter(at, [&](Call& call) { call.note(Code::Unportable, text.message, text.fix); });
}

void check_scratch(Call& call, std::string_view name, const Local& work, ScratchUse use,
                   std::initializer_list<ByteRange> operands) {
  if (use.least == 0) return;
  const bool given = work.buffer != kNone;
  const std::int64_t room = given ? work.bytes : call.spare_range().size().count();
  if (room < use.least) {
    call.note(Code::Unportable,
              fmt::format("the vendor's {} asks for {} bytes of scratch, and {} {}", name,
                          use.least, given ? "this tensor has" : "the buffers leave", room),
              "give it the least that its Get...TmpSize function names");
  }
  const auto is_shared = [&](std::int64_t bytes) {
    const ByteRange front{Bytes{work.address}, Bytes{work.address + std::min(bytes, room)}};
    return given && bytes > 0 && std::ranges::any_of(operands, [&](const ByteRange& operand) {
             return operand.size() > Bytes{0} && operand.overlaps(front);
           });
  };
  if (!is_shared(room)) return;
  call.note(
      is_shared(use.written) ? Code::Overlap : Code::Unportable,
      fmt::format(
          "the scratch of {} overlaps an operand, and the vendor's library may write all of it",
          name),
      "give it a buffer of its own, or cut its view short with SetSize");
}

void check_in_place(Call& call, std::string_view name, InPlace rule, ByteRange dst, ByteRange src) {
  if (rule == InPlace::Works || dst.size() <= Bytes{0} || !dst.overlaps(src)) return;
  const bool wrong = rule == InPlace::Wrong;
  call.note(
      wrong ? Code::Overlap : Code::Unportable,
      wrong ? fmt::format("{} works in its destination, which may not overlap a source", name)
            : fmt::format(
                  "the vendor's documents do not let the destination of {} overlap a source", name),
      "write the result to another buffer");
}

}  // namespace vusim::abi
