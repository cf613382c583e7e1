// Requests and runs that the planner's tests share.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "sim/report/diagnostic_text.h"
#include "tests/support/run_program.h"
#include "tools/plan/search/planner.h"

namespace vusim {

inline PlanRequest row_request(ReduceOp op, DataType type, std::int64_t length) {
  return {.op = op, .type = type, .shape = {1, length}};
}

inline PlanRequest matrix_request(ReduceOp op, DataType type, std::int64_t rows,
                                  std::int64_t columns, int axis) {
  return {.op = op, .type = type, .shape = {rows, columns, true}, .axis = axis};
}

inline PlanRequest from_gm(PlanRequest request, int cores) {
  request.from = Space::Gm;
  request.cores = cores;
  return request;
}

inline PlanRequest in_place(PlanRequest request) {
  request.in_place = true;
  return request;
}

inline PlanRequest with_scratch(PlanRequest request, std::int64_t bytes) {
  request.scratch = Bytes{bytes};
  return request;
}

inline PlanRequest widened(PlanRequest request) {
  request.accumulate_f32 = true;
  return request;
}

inline PlanAnswer answer_to(const PlanRequest& request, PlanDetail detail = PlanDetail::Winner) {
  Expected<PlanAnswer> answer = make_plan(request, detail);
  if (!answer)
    throw std::runtime_error(describe(request) + ": " + diagnostics_text(answer.errors()));
  return std::move(*answer);
}

inline std::int64_t planned_cycles(const PlanRequest& request) {
  return answer_to(request).winner().plan.cycles.count();
}

}  // namespace vusim
