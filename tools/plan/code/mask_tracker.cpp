#include "tools/plan/code/mask_tracker.h"

#include "tools/plan/code/layout.h"

namespace vusim::plan {
namespace {

// Ascend C's SetVectorMask is a template on the type, which `Src0` records.
Call mask_call(MaskMode mode, DataType type) {
  Call call = make_call(Opcode::SetVectorMask);
  call.op.mask_mode = mode;
  call.op[Role::Src0].type = type;
  return call;
}

bool all_lanes(MaskBits bits, DataType type) {
  const auto lanes = static_cast<int>(repeat_lanes(type));
  return Lanes::from_bits(bits, lanes).count() == lanes;
}

}  // namespace

bool MaskTracker::satisfies(const MaskNeed& need) const {
  if (mode_ != need.mode || !bits_) return false;
  return *bits_ == need.bits || (mode_ == MaskMode::Normal && all_lanes(*bits_, need.type) &&
                                 all_lanes(need.bits, need.type));
}

void MaskTracker::require_mode(Statements& out, MaskMode mode) {
  if (mode_ == mode) return;
  out.push_back(
      statement(make_call(mode == MaskMode::Counter ? Opcode::SetMaskCount : Opcode::SetMaskNorm)));
  mode_ = mode;
  length_ = 0;
}

void MaskTracker::require(Statements& out, const MaskNeed& need) {
  if (satisfies(need)) return;
  if (need.mode == MaskMode::Normal && all_lanes(need.bits, need.type)) return restore(out);
  require_mode(out, need.mode);
  Call call = mask_call(need.mode, need.type);
  const Lanes lanes = Lanes::from_bits(need.bits, kMaxLanes);
  if (need.mode == MaskMode::Counter) {
    call.argument = static_cast<std::int64_t>(need.bits.low);
  } else if (lanes.continuous()) {
    call.argument = lanes.span();
  } else {
    call.op.set_mode(MaskForm::Registers);
    call.op.mask = need.bits;
  }
  out.push_back(statement(std::move(call)));
  bits_ = need.bits;
}

void MaskTracker::require_count(Statements& out, const Expr& elements, DataType type) {
  if (elements.constant()) return require(out, MaskNeed::count(elements.evaluate(), type));
  require_varying(out, MaskMode::Counter, elements, type);
}

void MaskTracker::require_lanes(Statements& out, const Expr& lanes) {
  if (lanes.constant()) return require(out, {MaskMode::Normal, MaskBits::first(lanes.evaluate())});
  require_varying(out, MaskMode::Normal, lanes, DataType::F32);
}

void MaskTracker::require_varying(Statements& out, MaskMode mode, const Expr& length,
                                  DataType type) {
  require_mode(out, mode);
  if (!bits_ && length_.same_as(length)) return;
  Call call = mask_call(mode, type);
  call.argument = length;
  out.push_back(statement(std::move(call)));
  bits_.reset();
  length_ = length;
}

void MaskTracker::forget() {
  mode_.reset();
  bits_.reset();
}

void MaskTracker::restore(Statements& out) {
  require_mode(out, MaskMode::Normal);
  if (bits_ != MaskBits{}) out.push_back(statement(make_call(Opcode::ResetMask)));
  bits_ = MaskBits{};
}

}  // namespace vusim::plan
