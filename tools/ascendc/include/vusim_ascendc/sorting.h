// Sort32 and MrgSort, and the calls that are made of them. A record is a score and its index.
#pragma once

#include <cstdint>

#include "vusim_ascendc/rearranging.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool stops, uint16_t valid,
               uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

// The elements of T that so many records take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * 8 / sizeof(T);
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int32_t repeat, VUSIM_CALLER) {
  using namespace vusim::abi;
  issue_vector(
      binary(Opcode::Sort32, dst.view(), scores.view(), indices.view(), masked({}, repeat, false)),
      at);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             VUSIM_CALLER) {
  const vusim::abi::Local lists[] = {src.src1.view(), src.src2.view(), src.src3.view(),
                                     src.src4.view()};
  vusim::abi::merge({dst.view(), lists, params.elementLengths, params.validBit,
                     params.ifExhaustedSuspension, params.repeatTimes},
                    at);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                             VUSIM_CALLER) {
  uint64_t counts = vusim::abi::read_counts(vusim::Opcode::GetMrgSortResult, at);
  uint16_t* const results[] = {&first, &second, &third, &fourth};
  for (uint16_t* result : results) {
    *result = static_cast<uint16_t>(counts);
    counts >>= 16;
  }
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[4],
             uint32_t taken[4], uint16_t validBit, int32_t repeat, VUSIM_CALLER) {
  MrgSort(dst, src, {lengths, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeat)}, at);
  if (!isExhaustedSuspension) return;
  uint16_t counts[MRG_SORT_ELEMENT_LEN];
  GetMrgSortResult(counts[0], counts[1], counts[2], counts[3], at);
  for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) taken[list] = counts[list];
}

// This chip sorts the scores as they are.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
  concat = src;
}

// Each pass merges from tmp into dst and copies the result back, which is what the vendor's costs.
template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indices,
          vusim::abi::Variable<LocalTensor<vusim::abi::Scalar<T>>> tmp, int32_t repeat,
          VUSIM_CALLER) {
  Sort32(dst, scores, indices, repeat, at);
  if (isFullSort) vusim::abi::merge_fully(dst.view(), tmp.view(), repeat, at);
}

// For halves the vendor's takes twice as many indices as values.
template <class T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
             const LocalTensor<T>& sorted, int32_t repeat, VUSIM_CALLER) {
  const bool halves = sizeof(T) == 2;
  const auto repeats = static_cast<uint16_t>(repeat);
  uint64_t kept = 0;
  GatherMask(values, sorted, halves ? 3 : 1, false, 0, {1, repeats, 8, 0}, kept, at);
  vusim::abi::barrier(vusim::abi::Unit::V, at);
  GatherMask(indices, sorted.template ReinterpretCast<uint32_t>(), 2, false, 0,
             {1, static_cast<uint16_t>(halves ? 2 * repeats : repeats), 8, 0}, kept, at);
}

}  // namespace AscendC
