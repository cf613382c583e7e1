// What a lesson shows of its runs: programs, timelines, lanes, plots and findings.
#pragma once

#include "tools/learn/lab.h"
#include "tools/learn/markup.h"

namespace vusim::learn {

// For a directive whose words name runs of the lab:
//   @programs RUN...            their texts
//   @puzzle RUN...              the same, without their opening comments
//   @kernel RUN                 a program that launches C++, and that C++
//   @check NAME=VALUES RUN      the findings of `vusim check`
//   @tune RUN NAME=VALUES...    the heat map of `vusim tune`
//   @timelines RUN...           on one scale
//   @causes RUN...              cycles by cause
//   @lanes RUN INSTRUCTION      the lanes and the tree of its first use
//   @banks RUN INSTRUCTION      its bank groups
//   @findings RUN
//   @sweep NAME=VALUES RUN...   cycles against one parameter
Html lesson_figure(const Block& block, const Lab& lab);

}  // namespace vusim::learn
