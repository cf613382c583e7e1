#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AnswerTiling)
TILING_DATA_FIELD_DEF(uint8_t, tens);
TILING_DATA_FIELD_DEF(uint64_t, units);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Answer, AnswerTiling)

}  // namespace optiling
