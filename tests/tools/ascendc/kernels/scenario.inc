// A scenario is a kernel that the test runs with `faulty` false, and expects no finding from.
// A comment of the form "=> SEVERITY CODE: PHRASE" announces a finding on the line below it; the
// test then runs the kernel with `faulty` true too, and expects just those findings. `gm` holds the
// floats 1, 2, ... 4096, and `small` has room for 21 floats.
#include "kernel_operator.h"

using namespace AscendC;

#define SCENARIO(name) \
  __global__ __vector__ void name(GlobalTensor<float> gm, GlobalTensor<float> small, bool faulty)
#define CHECK(...) ascendc_assert((__VA_ARGS__))
#define SYNC(event) (SetFlag<HardEvent::event>(EVENT_ID0), WaitFlag<HardEvent::event>(EVENT_ID0))

using Floats = LocalTensor<float>;
using Halves = LocalTensor<half>;
using Allocator = LocalMemAllocator<>;

// A tensor whose element i is `value(i)`.
template <class T, class Value>
LocalTensor<T> tabulate(Allocator& ub, int count, Value value, VUSIM_CALLER) {
  const LocalTensor<T> tensor = ub.Alloc<T>(AlignUp(count, ONE_BLK_SIZE / sizeof(T)), at);
  for (int i = 0; i < count; ++i) tensor.SetValue(i, value(i), at);
  SYNC(S_V);
  return tensor;
}

template <class T = float>
LocalTensor<T> filled(Allocator& ub, int count, double value, VUSIM_CALLER) {
  return tabulate<T>(
      ub, count, [=](int) { return value; }, at);
}

// 1, 2, 3, ...
template <class T = float>
LocalTensor<T> counting(Allocator& ub, int count, VUSIM_CALLER) {
  return tabulate<T>(
      ub, count, [](int i) { return i + 1; }, at);
}

template <class T, class Value>
bool holds(const LocalTensor<T>& tensor, int count, Value value, VUSIM_CALLER) {
  SYNC(V_S);
  bool same = true;
  for (int i = 0; i < count; ++i) same &= tensor.GetValue(i, at) == static_cast<T>(value(i));
  SYNC(S_V);
  return same;
}

template <class T>
bool starts_with(const LocalTensor<T>& tensor, std::initializer_list<double> values, VUSIM_CALLER) {
  return holds(
      tensor, values.size(), [&](int i) { return values.begin()[i]; }, at);
}
