// A run on data that singles out one input element: it alone differs from a quiet background, so
// what becomes of it dwarfs any rounding. Routes only raise suspicions; this run settles them.
#pragma once

#include <optional>
#include <string>

#include "sim/provenance/intent.h"
#include "sim/provenance/subject.h"

namespace vusim::provenance {

struct Testimony {
  BufferId input = BufferId::Raw;
  std::int64_t element = 0;
  std::string data;     // "x[3] = 1 and the rest of x 0"
  Agreement agreement;  // at an output that the element does not belong to, if one is wrong
  // How far that output moved from its background value, as a multiple of how far it should have.
  std::optional<double> share;
  // That output moved as it should, but from a wrong value: the element is not to blame.
  bool offset = false;
};

inline bool blames_element(const std::optional<Testimony>& testimony) {
  return testimony && !testimony->agreement.ok && !testimony->offset;
}

// Nothing if no data within the inputs' ranges makes the element stand out.
std::optional<Testimony> single_out(const Subject& subject, const Intent& intent, BufferId input,
                                    std::int64_t element);

// Whether `single_out` may change this buffer. A table of the program's own is a constant.
bool may_vary(const Subject& subject, BufferId input);

}  // namespace vusim::provenance
