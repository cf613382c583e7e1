// An operator's prototype repeats its definition for the graph engine, so it is read and dropped.
#pragma once

#include "vusim_host/all.h"

namespace vusim::host {

struct Prototype {
  [[nodiscard]] constexpr Prototype vusim_next() const { return *this; }
};

}  // namespace vusim::host

#define REG_OP(Type) VUSIM_AT_LOAD = ::vusim::host::Prototype()
#define OP_END_FACTORY_REG(Type) vusim_next();
#define INPUT(...) vusim_next()
#define OPTIONAL_INPUT(...) vusim_next()
#define DYNAMIC_INPUT(...) vusim_next()
#define OUTPUT(...) vusim_next()
#define DYNAMIC_OUTPUT(...) vusim_next()
#define ATTR(...) vusim_next()
#define REQUIRED_ATTR(...) vusim_next()
#define DATATYPE(...) vusim_next()
