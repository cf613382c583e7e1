// Generated data. Each element is a pure function of the seed, the buffer's name and its index, in
// arithmetic that every machine does alike.
#include <algorithm>

#include "isa/asm/program.h"
#include "isa/numbers/half.h"

namespace vusim {
namespace {

constexpr std::int64_t kSmallIntegerSpread = 8;

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t scramble(std::uint64_t state) {
  state = (state ^ (state >> 30)) * 0xBF58'476D'1CE4'E5B9;
  state = (state ^ (state >> 27)) * 0x94D0'49BB'1331'11EB;
  return state ^ (state >> 31);
}

class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::string_view name) : state_(scramble(seed + kIncrement)) {
    for (const char c : name) state_ = scramble(state_ + static_cast<unsigned char>(c));
  }
  std::uint64_t next() { return scramble(state_ += kIncrement); }
  // In [0, 1).
  double next_fraction() {
    return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53;
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9E37'79B9'7F4A'7C15;
  std::uint64_t state_;
};

template <class Make>
void fill_each(Tensor& tensor, Make make) {
  std::byte* next = tensor.bytes.data();
  for (std::int64_t index = 0, count = tensor.size(); index < count; ++index) {
    const auto element = make();
    std::memcpy(next, &element, sizeof element);
    next += sizeof element;
  }
}

void fill_random(Tensor& tensor, double low, double high, RandomStream stream) {
  const auto draw = [&] { return low + (high - low) * stream.next_fraction(); };
  if (tensor.type == DataType::F32) {
    fill_each(tensor, [&] { return static_cast<float>(draw()); });
  } else if (tensor.type == DataType::F16) {
    fill_each(tensor, [&] { return float_to_half(static_cast<float>(draw())); });
  } else {
    const RoundMode mode = is_float(tensor.type) ? RoundMode::Rint : RoundMode::Floor;
    for (std::int64_t index = 0; index < tensor.size(); ++index) {
      tensor.set_bits(index, encode(tensor.type, draw(), mode));
    }
  }
}

void fill_iota(Tensor& tensor, Number start, Number step) {
  for (std::int64_t index = 0; index < tensor.size(); ++index) {
    const Number offset = *apply_operator(Operator::Multiply, std::array<Number, 2>{step, index});
    tensor.set_bits(index, encode_number(tensor.type, *apply_operator(Operator::Add,
                                                                      std::array{start, offset})));
  }
}

}  // namespace

Tensor generate(const DataSpec& spec, const Buffer& buffer, std::uint64_t seed,
                Tensor (*allocate)(DataType, Shape)) {
  Tensor tensor = allocate(buffer.type, buffer.shape);
  const std::vector<Number>& arguments = spec.arguments;
  const RandomStream stream(seed, buffer.name);
  switch (spec.kind) {
    case DataSpec::Kind::Default:
      if (is_float(buffer.type)) {
        fill_random(tensor, -1, 1, stream);
      } else {
        fill_random(tensor, is_unsigned(buffer.type) ? 0 : -kSmallIntegerSpread,
                    kSmallIntegerSpread, stream);
      }
      break;
    case DataSpec::Kind::Random:
      fill_random(tensor, as_real(arguments[0]), as_real(arguments[1]), stream);
      break;
    case DataSpec::Kind::Fill: {
      const ElementBits bits = encode_number(buffer.type, arguments[0]);
      for (std::int64_t index = 0; index < tensor.size(); ++index) tensor.set_bits(index, bits);
      break;
    }
    case DataSpec::Kind::Iota:
      fill_iota(tensor, arguments[0], arguments[1]);
      break;
    case DataSpec::Kind::List:
      for (std::int64_t index = 0; index < std::min(tensor.size(), std::ssize(arguments));
           ++index) {
        tensor.set_bits(index, encode_number(buffer.type, arguments[index]));
      }
  }
  return tensor;
}

}  // namespace vusim
