// What a call of the library brings besides its command line: arrays, programs as text, references.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/api/client/wire.h"
#include "sim/sweep/study.h"

namespace vusim {

class ServedCall {
 public:
  // The one that this process is working on; null on the command line.
  static ServedCall* current();

  explicit ServedCall(client::Order order);
  ~ServedCall();
  ServedCall(const ServedCall&) = delete;
  ServedCall& operator=(const ServedCall&) = delete;

  // Null unless the caller gave a program of that name as text.
  [[nodiscard]] const std::string* text_of(const std::string& program) const;
  // Has every run of the study use the caller's arrays and references.
  void attach_to(Study& study) const;
  // Moves the buffers that the caller wants out of the result.
  void collect_arrays(Result& result);

  client::Reply reply;

 private:
  [[nodiscard]] Diagnostics check_names_and_shapes(const Trace& trace) const;

  client::Order order_;  // without its inputs
  TensorsByName inputs_;
};

}  // namespace vusim
