// Which inputs reach which outputs, and how often: one pass over the trace, last operation first.
// It needs no values, except that Select and Gather follow the choices of the trace's last run.
#pragma once

#include <vector>

#include "sim/provenance/census.h"
#include "sim/provenance/intent.h"
#include "sim/provenance/masked_lanes.h"

namespace vusim::provenance {

// The cohorts of each of the formula's inputs in turn, each input's largest first.
std::vector<Cohort> trace_routes(const Trace& trace, const Intent& intent,
                                 const MaskedLanes& masked);

// Its routes alone show the cohort to be right: the formula is a bare sum, maximum or minimum, and
// nothing but that operation touches these elements on the way to their own output.
bool is_evidently_right(const Cohort& cohort, const Intent& intent);

}  // namespace vusim::provenance
