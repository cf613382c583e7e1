// `vusim cc` puts this before every source: what the vendor's compiler knows without any include.
#pragma once

#include "vusim_ascendc/language.h"
#include "vusim_ascendc/launch.h"
#include "vusim_ascendc/library_tiling.h"
#include "vusim_ascendc/numbers.h"
