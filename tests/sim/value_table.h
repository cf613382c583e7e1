// A table-driven test of values: each row is a program and what its buffer `z` must hold.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/run_program.h"

namespace vusim {

struct ValueCase {
  std::string name;
  std::string program;
  std::vector<double> expected;  // the first elements of z
};

inline void expect_values(const std::vector<ValueCase>& cases) {
  for (const ValueCase& c : cases) {
    for (const Arithmetic arithmetic : {Arithmetic::Portable, Arithmetic::Fastest}) {
      SCOPED_TRACE(c.name);
      const Result result =
          run_text(c.program, {.keep = {"z"}, .check = false, .arithmetic = arithmetic});
      if (!result.ok()) {
        ADD_FAILURE() << result.diagnostics.front().message;
        continue;
      }
      std::vector<double> actual;
      const Tensor& z = *result.values_of("z");
      for (std::int64_t i = 0; i < std::min(z.size(), std::ssize(c.expected)); ++i)
        actual.push_back(z.value(i));
      EXPECT_THAT(actual, testing::Pointwise(testing::NanSensitiveDoubleNear(0), c.expected));
    }
  }
}

}  // namespace vusim
