// Does not compile while an instruction has no Ascend C call.
#include "kernel_operator.h"

// These are forms of another call, or members of a class.
namespace other_forms {
extern int SelectScalar, SelectByRegister, CompareToRegister, GatherMaskFixed;
extern int GetValue, SetValue, GetRsvdCnt, Scalar, Discard;
}  // namespace other_forms

namespace calls {
using namespace AscendC;
using namespace other_forms;
}  // namespace calls

namespace every_call {
#define VUSIM_INSTRUCTION(Name, ...) using calls::Name;
#include "isa/table/instructions.def"
}  // namespace every_call
