// What the host's side of the vendor's library expects of the vendor's toolkit.
#pragma once

#include <string>

#include "vusim_ascendc/host_types.h"
#include "vusim_ascendc/vendor_log.h"
