// TPipe, its queues and its buffers. Their state is in the runtime, which checks their rules.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/constants.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

class Pool;

// The flag that tells a queue's consumer that a tensor is ready.
constexpr Event filled_event(AscendC::TPosition from, AscendC::TPosition to) {
  if (from == AscendC::TPosition::GM) return {Unit::Mte2, Unit::V};
  if (to == AscendC::TPosition::GM) return {Unit::V, Unit::Mte3};
  return {Unit::Mte2, Unit::Mte3};
}

}  // namespace vusim::abi

namespace AscendC {

// A queue's third template argument may point at one. It only tunes the vendor's bookkeeping.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(VUSIM_CALLER) {
    return LocalTensor<T>(
        vusim::abi::allocate_tensor(with_depth(at), vusim::abi::type_of<T>(), at));
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, VUSIM_CALLER) {
    tensor = LocalTensor<T>(
        vusim::abi::allocate_tensor(without_depth(at), vusim::abi::type_of<T>(), at));
  }
  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, VUSIM_CALLER) {
    vusim::abi::free_tensor(id_, tensor.view(), at);
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, VUSIM_CALLER) {
    vusim::abi::note_liberty(vusim::abi::Liberty::NoVariable, at);
    vusim::abi::free_tensor(id_, tensor.view(), at);
  }

  template <TPosition kUserFrom, TPosition kUserTo, class T>
  bool EnQue(const LocalTensor<T>& tensor, VUSIM_CALLER) {
    vusim::abi::enqueue(with_depth(at), tensor.view(), vusim::abi::filled_event(kUserFrom, kUserTo),
                        at);
    return true;
  }
  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, VUSIM_CALLER) {
    vusim::abi::enqueue(id_, tensor.view(), vusim::abi::filled_event(kFrom, kTo), at);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue(VUSIM_CALLER) {
    return DeQue<kFrom, kTo, T>(at);
  }
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  LocalTensor<T> DeQue(VUSIM_CALLER) {
    using namespace vusim::abi;
    return LocalTensor<T>(
        dequeue(with_depth(at), type_of<T>(), kNone, filled_event(kUserFrom, kUserTo), at));
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, VUSIM_CALLER) {
    const vusim::abi::Local view = tensor.view();
    tensor = LocalTensor<T>(vusim::abi::dequeue(without_depth(at), view.type, view.slot,
                                                vusim::abi::filled_event(kFrom, kTo), at));
  }

  // For a kernel that still has the tensor, and only needs the wait.
  void DeQue(VUSIM_CALLER) { DeQue<uint8_t>(at); }

  int32_t GetTensorCountInQue(VUSIM_CALLER) {
    return vusim::abi::queue_status(with_depth(at), at).enqueued;
  }
  bool HasTensorInQue(VUSIM_CALLER) { return GetTensorCountInQue(at) > 0; }
  bool VacantInQue(VUSIM_CALLER) { return GetTensorCountInQue(at) < kDepth; }
  bool HasIdleBuffer(VUSIM_CALLER) { return vusim::abi::queue_status(with_depth(at), at).idle > 0; }
  void FreeAllEvent(VUSIM_CALLER) { vusim::abi::free_events(with_depth(at), at); }

 private:
  friend class vusim::abi::Pool;

  // The queue, for a call that the vendor's queues have only at such a depth.
  int32_t with_depth(vusim::abi::Caller at) const {
    if (kDepth == 0) vusim::abi::note_liberty(vusim::abi::Liberty::QueueOfDepthZero, at);
    return id_;
  }
  int32_t without_depth(vusim::abi::Caller at) const {
    if (kDepth != 0) vusim::abi::note_liberty(vusim::abi::Liberty::QueueWithDepth, at);
    return id_;
  }

  int32_t id_ = vusim::abi::kNone;
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue
    : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                      kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth, kMask> {};

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t byteOffset, VUSIM_CALLER) {
    return LocalTensor<T>(vusim::abi::view_buffer(memory_, vusim::abi::type_of<T>(), byteOffset,
                                                  vusim::abi::bytes_in<T>(elements), at));
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements, VUSIM_CALLER) {
    return GetWithOffset<T>(elements, 0, at);
  }
  template <class T>
  LocalTensor<T> Get(VUSIM_CALLER) {
    return Get<T>(vusim::abi::elements_in<T>(memory_.bytes), at);
  }

  // A TBuf answers to a queue's calls too, but sets and waits for no flag.
  template <class T>
  LocalTensor<T> AllocTensor(VUSIM_CALLER) {
    return Get<T>(at);
  }
  template <class T>
  LocalTensor<T> DeQue(VUSIM_CALLER) {
    return Get<T>(at);
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) {}
  template <class T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) {}
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/, VUSIM_CALLER) {
    vusim::abi::note_liberty(vusim::abi::Liberty::NoVariable, at);
  }

 private:
  friend class vusim::abi::Pool;

  vusim::abi::Local memory_;
};

}  // namespace AscendC

namespace vusim::abi {

// What TPipe and TBufPool share: a stretch of the UB that is handed out front to back.
class Pool {
 public:
  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kMask>
  bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kMask>& queue, uint8_t buffers,
                  uint32_t bytes, VUSIM_CALLER) {
    queue.id_ = make_queue(id_, {filled_event(kFrom, kTo), kDepth}, buffers, bytes, at);
    return true;
  }
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint32_t bytes, VUSIM_CALLER) {
    buffer.memory_ = make_buffer(id_, bytes, at);
    return true;
  }
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint8_t buffers, uint32_t bytes, VUSIM_CALLER) {
    note_liberty(Liberty::CountedBuffer, at);
    return InitBuffer(buffer, buffers * bytes, at);
  }
  bool InitBufPool(Pool& pool, uint32_t bytes, VUSIM_CALLER) {
    pool.id_ = make_pool(id_, bytes, pool.most_buffers_, kNone, at);
    return true;
  }
  bool InitBufPool(Pool& pool, uint32_t bytes, const Pool& shared, VUSIM_CALLER) {
    pool.id_ = make_pool(id_, bytes, pool.most_buffers_, shared.id_, at);
    return true;
  }
  void Reset(VUSIM_CALLER) { reset_pool(id_, at); }

 protected:
  explicit Pool(int32_t id = kNone, uint32_t most_buffers = 0)
      : id_(id), most_buffers_(most_buffers) {}

 private:
  int32_t id_;
  uint32_t most_buffers_;  // of a TBufPool
};

}  // namespace vusim::abi

namespace AscendC {

template <TPosition kPosition, uint32_t kBuffers = 4>
class TBufPool : public vusim::abi::Pool {
 public:
  TBufPool() : Pool(vusim::abi::kNone, kBuffers) {}
};

class TPipe : public vusim::abi::Pool {
 public:
  TPipe(VUSIM_CALLER) : Pool(vusim::abi::kPipePool), declared_(at) { Init(at); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe& /*other*/) {
    vusim::abi::overwrite_pipe(this, declared_);
    return *this;
  }
  ~TPipe() { Destroy(declared_); }

  void Init(VUSIM_CALLER) { vusim::abi::open_pipe(this, at); }
  void Destroy(VUSIM_CALLER) { vusim::abi::close_pipe(this, true, at); }
  void DestroyWithoutPipeAll(VUSIM_CALLER) { vusim::abi::close_pipe(this, false, at); }

  TEventID FetchEventID(HardEvent event, VUSIM_CALLER) {
    return vusim::abi::fetch_event(vusim::abi::event_of(event), at);
  }
  template <HardEvent kEvent>
  TEventID FetchEventID(VUSIM_CALLER) {
    return FetchEventID(kEvent, at);
  }
  template <HardEvent kEvent>
  TEventID AllocEventID(VUSIM_CALLER) {
    return vusim::abi::allocate_event(vusim::abi::event_of(kEvent), at);
  }
  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id, VUSIM_CALLER) {
    vusim::abi::release_event(vusim::abi::event_of(kEvent), id, at);
  }

  // The kernel's own pipe; without one, a pipe that owns no memory but still gives event ids.
  static TPipe* Current() {
    static TPipe standIn(nullptr);
    void* pipe = vusim::abi::current_pipe();
    return pipe != nullptr ? static_cast<TPipe*>(pipe) : &standIn;
  }

 private:
  explicit TPipe(decltype(nullptr)) : declared_(vusim::abi::Caller::here()) {}

  vusim::abi::Caller declared_;
};

// All the memory behind the last buffer.
template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, VUSIM_CALLER) {
  tensor = LocalTensor<T>(vusim::abi::spare_memory(vusim::abi::type_of<T>(), at));
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return AscendC::TPipe::Current(); }
