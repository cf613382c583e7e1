#include "sim/provenance/subject.h"

#include <algorithm>
#include <cstring>

namespace vusim::provenance {
namespace {

const DataSpec* spec_in_use(const Subject& subject, BufferId input) {
  if (std::ranges::find(subject.from_user, input) != subject.from_user.end()) return nullptr;
  const auto spec = std::ranges::find(subject.program.data, input, &DataSpec::buffer);
  return spec == subject.program.data.end() ? nullptr : &*spec;
}

}  // namespace

bool Subject::is_free(BufferId input) const {
  const DataSpec* spec = spec_in_use(*this, input);
  return spec != nullptr &&
         (spec->kind == DataSpec::Kind::Default || spec->kind == DataSpec::Kind::Random);
}

std::optional<ValueRange> Subject::declared_range(BufferId input) const {
  const DataSpec* spec = spec_in_use(*this, input);
  if (spec == nullptr || spec->kind != DataSpec::Kind::Random) return std::nullopt;
  const double a = as_real(spec->arguments[0]);
  const double b = as_real(spec->arguments[1]);
  // Random integers stop short of the upper end.
  const double shortfall = is_float(program.trace[input].type) ? 0 : 1;
  return ValueRange{std::min(a, b), std::max(std::min(a, b), std::max(a, b) - shortfall)};
}

std::shared_ptr<Tensor> filled(const Buffer& buffer, double value) {
  auto tensor = std::make_shared<Tensor>(Tensor::zeros(buffer.type, buffer.shape));
  if (value == 0) return tensor;
  tensor->set_value(0, value);
  TensorBytes& bytes = tensor->bytes;
  for (std::size_t done = size_of(buffer.type).count(); done < bytes.size(); done *= 2) {
    std::memcpy(bytes.data() + done, bytes.data(), std::min(done, bytes.size() - done));
  }
  return tensor;
}

std::string element_name(const Buffer& buffer, std::int64_t index) {
  return buffer.element_name(buffer.row(index / buffer.shape.columns).begin +
                             size_of(buffer.type) * (index % buffer.shape.columns));
}

}  // namespace vusim::provenance
