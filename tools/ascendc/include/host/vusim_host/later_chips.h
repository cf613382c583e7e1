// Later chips tile with the vendor's templates (atvoss). An operator declares that tiling in
// headers which its tiling for this chip includes too, so the types that such declarations name are
// here.
#pragma once

#include "vusim_host/all.h"

namespace Ops::Base {

struct EleBaseTilingData {};
struct EleBaseTilingDataV2 {};
class ElewiseBaseTiling;

}  // namespace Ops::Base
