// Transpose between NCHW and NHWC. As a stand-in, it computes where each element comes from and
// gathers it.
#include <algorithm>

#include "tools/ascendc/runtime/calls/steps.h"

namespace vusim::abi {
namespace {

// The offsets are for whole blocks of halves, and for no more floats than one Gather takes.
constexpr std::int64_t kFewestOffsets = 16;
constexpr std::int64_t kMostOffsets = 8192;

// From places in the result to byte offsets in the source. Floats hold any index in the UB.
void to_source_offsets(Call& call, const MatrixCall& request, const Operand& place,
                       const Operand& column, std::int64_t count) {
  Steps steps(call, count);
  const auto rows = static_cast<float>(request.rows);
  steps.apply(Opcode::Adds, column, place, 0.5F);
  steps.apply(Opcode::Muls, column, column, 1 / rows);
  steps.cast(column, column, RoundMode::Floor);
  steps.apply(Opcode::Axpy, place, column, -rows);
  steps.apply(Opcode::Muls, place, place, static_cast<float>(request.columns));
  steps.apply(Opcode::Add, place, place, column);
  steps.apply(Opcode::Muls, place, place,
              static_cast<float>(size_of(call.operand(request.src).type).count()));
  Operand offsets = place;
  offsets.type = DataType::I32;
  steps.cast(offsets, place, RoundMode::Rint);
}

}  // namespace

void transpose_images(const MatrixCall& request, std::int64_t images, Caller at) {
  const Local work = enter(at, [&](Call& call) {
    call.recording().note_stand_in("Transpose with TransposeParamsExt");
    return call.scratch(request.work, Type::F32);
  });
  const std::int64_t room = Bytes{work.bytes} / size_of(DataType::F32) / 2;
  const std::int64_t step =
      std::clamp(room / kFewestOffsets * kFewestOffsets, kFewestOffsets, kMostOffsets);
  const std::int64_t size = request.rows * request.columns;
  const auto from = [](Local view, std::int64_t element) {
    view.address += (size_of(static_cast<DataType>(view.type)) * element).count();
    return view;
  };
  Local offsets = work;
  offsets.type = Type::U32;
  for (std::int64_t done = 0; done < size; done += step) {
    const std::int64_t count = std::min(step, size - done);
    make_indices({work}, counted(count), static_cast<double>(done), at);
    enter(at, [&](Call& call) {
      const Operand place = call.operand(work);
      to_source_offsets(call, request, place, advanced(place, step), count);
    });
    for (std::int64_t image = 0; image < images; ++image) {
      issue_vector({Opcode::Gather,
                    counted(count),
                    {from(request.dst, image * size + done)},
                    {from(request.src, image * size)},
                    {offsets}},
                   at);
    }
    enter(at, [](Call& call) {
      call.barrier();
      call.flag_pair(Pipe::V, Pipe::S);  // the scalar unit writes the next piece's first indices
    });
  }
}

}  // namespace vusim::abi
