// A survey of strategies on standard output, as a table or as JSON.
#pragma once

#include <string>

#include "tools/cuda/strategies/survey.h"

namespace vusim::reference {

void print_survey_table(const Survey& survey);
void print_survey_json(const Survey& survey);
void print_failure_json(const std::string& message);

}  // namespace vusim::reference
