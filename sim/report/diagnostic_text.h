// Diagnostics as a compiler prints them:
//
//   sum.vasm:15:1: error: WholeReduceSum reads tmp before it is written [missing-barrier]
//      15 | WholeReduceSum z, tmp
//         | ^~~~~~~~~~~~~~
//   sum.vasm:12:1: note: written here
//      12 | BlockReduceSum tmp, x
//     fix: insert `PipeBarrier V` before line 15
#pragma once

#include <string>

#include "isa/diagnostics/diagnostic.h"
#include "sim/report/finding_cap.h"
#include "sim/report/text.h"

namespace vusim {

// Capped, and then a count of the rest.
std::string diagnostics_text(const Diagnostics& diagnostics, const Style& style = {});

// Its two parts, for findings that come little by little.
std::string listed_text(const Diagnostics& diagnostics, FindingCap& cap, const Style& style);
std::string unlisted_text(const FindingCap& cap, const Style& style);

}  // namespace vusim
