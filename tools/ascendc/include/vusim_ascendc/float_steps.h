// How the maths and activation calls run: in float, a piece at a time, in whatever scratch they are
// given. 256 bytes are enough for all but Power, which is the least that the vendor's tiling gives.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "vusim_ascendc/elementwise.h"

namespace vusim::abi {

// Instructions on `count` elements, each followed by a barrier.
struct Steps {
  void apply(Opcode opcode, const Local& dst, const Local& src) const {
    issue(unary(opcode, dst, src, counted(count)));
  }
  void apply(Opcode opcode, const Local& dst, const Local& src0, const Local& src1) const {
    issue(binary(opcode, dst, src0, src1, counted(count)));
  }
  void apply(Opcode opcode, const Local& dst, const Local& src, float scalar) const {
    const VectorCall call = unary(opcode, dst, src, counted(count));
    issue(dst.type == Type::F16 ? with_scalar(call, half{scalar}) : with_scalar(call, scalar));
  }
  void cast(const Local& dst, const Local& src,
            AscendC::RoundMode mode = AscendC::RoundMode::CAST_NONE) const {
    issue(with_mode(unary(Opcode::Cast, dst, src, counted(count)), mode));
  }
  void fill(const Local& dst, float value) const {
    issue(with_scalar({Opcode::Duplicate, counted(count), {dst}}, value));
  }
  void clamp(const Local& dst, const Local& src, float bound) const {
    apply(Opcode::Mins, dst, src, bound);
    apply(Opcode::Maxs, dst, dst, -bound);
  }
  // By Horner's rule; the highest power comes first.
  void polynomial(const Local& dst, const Local& x, std::initializer_list<float> factors) const {
    const float* factor = factors.begin();
    apply(Opcode::Muls, dst, x, *factor);
    while (++factor != factors.end()) {
      apply(Opcode::Adds, dst, dst, *factor);
      if (factor + 1 != factors.end()) apply(Opcode::Mul, dst, dst, x);
    }
  }
  void issue(const VectorCall& call) const {
    vector(call, at);
    barrier(Unit::V, at);
  }
  Steps allowing_overflow() const { return {count, at.allowing_overflow()}; }

  std::int64_t count;
  Caller at;
};

// Floats, all of them. `y` may be `x` or `factor`, and `a`, `b` and `c` are scratch.
struct Piece : Steps {
  Local y{};
  Local x{};
  Local factor{};
  Local a{};
  Local b{};
  Local c{};
};

struct FloatCall {
  const char* interface;
  int temporaries;  // how many of `a`, `b` and `c` it uses
  Local dst;
  Local src;
  Local work;
  std::int64_t count;
  Local factor{};  // what a gated call multiplies by
};

inline Local advanced_by(Local view, std::int64_t elements) {
  const std::int64_t bytes = elements * (view.type == Type::F32 ? sizeof(float) : sizeof(half));
  view.address += bytes;
  view.bytes -= bytes;
  return view;
}

template <class Function>
void in_floats(const FloatCall& call, const Function& function, Caller at) {
  constexpr std::int64_t kLeast = AscendC::ONE_BLK_HALF_NUM;  // keeps the halves aligned
  const bool widen = call.dst.type == Type::F16;
  if (!widen && call.dst.type != Type::F32)
    unsupported("maths calls on this element type without --vendor-library", at);
  note_stand_in(call.interface, at);
  const int arrays = call.temporaries + (widen ? 2 : 0);
  Local work = arrays > 0 && call.work.buffer == kNone ? spare_memory(Type::F32, at) : call.work;
  work.type = Type::F32;
  const std::int64_t room =
      arrays == 0 ? call.count : elements_in<float>(work.bytes) / arrays / kLeast * kLeast;
  // Too small a scratch is overrun, and so reported.
  const std::int64_t step = room < kLeast ? kLeast : room;
  for (std::int64_t done = 0; done < call.count; done += step) {
    const Local dst = advanced_by(call.dst, done);
    const Local src = advanced_by(call.src, done);
    Piece piece{{call.count - done < step ? call.count - done : step, at},
                dst,
                src,
                advanced_by(call.factor, done),
                work,
                advanced_by(work, step),
                advanced_by(work, 2 * step)};
    if (widen) {
      piece.x = advanced_by(work, call.temporaries * step);
      piece.y = advanced_by(piece.x, step);
      piece.cast(piece.x, src);
      if (call.factor.buffer != kNone) piece.cast(piece.y, piece.factor);
      piece.factor = piece.y;
    }
    function(piece);
    if (widen) piece.cast(dst, piece.y);
  }
}

}  // namespace vusim::abi

// The forms of a call that leave out its scratch, its count or both. Without a count it takes the
// whole source.
#define VUSIM_SHORT_FORMS(Name)                                                                   \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, VUSIM_CALLER) { \
    Name(dst, src, LocalTensor<uint8_t>(), count, at);                                            \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& work, VUSIM_CALLER) {                                     \
    Name(dst, src, work, src.GetSize(), at);                                                      \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, VUSIM_CALLER) {                 \
    Name(dst, src, LocalTensor<uint8_t>(), src.GetSize(), at);                                    \
  }                                                                                               \
  VUSIM_BY_POINTER(Name)

#define VUSIM_SHORT_BINARY_FORMS(Name)                                                         \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            uint32_t count, VUSIM_CALLER) {                                                    \
    Name(dst, src0, src1, LocalTensor<uint8_t>(), count, at);                                  \
  }                                                                                            \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            const LocalTensor<uint8_t>& work = {}, VUSIM_CALLER) {                             \
    Name(dst, src0, src1, work, src0.GetSize(), at);                                           \
  }                                                                                            \
  VUSIM_BY_POINTER(Name)

// Every form of a call that is `function` of a Piece.
#define VUSIM_IN_FLOATS(Name, temporaries, function)                                        \
  template <class T, bool isReuseSource = false>                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
            const LocalTensor<uint8_t>& work, uint32_t count, VUSIM_CALLER) {               \
    vusim::abi::in_floats({#Name, temporaries, dst.view(), src.view(), work.view(), count}, \
                          vusim::abi::function, at);                                        \
  }                                                                                         \
  VUSIM_SHORT_FORMS(Name)
