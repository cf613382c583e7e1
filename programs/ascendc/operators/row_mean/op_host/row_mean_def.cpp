// y = scale * mean(x) over the last dimension.
#include "register/op_def_registry.h"

namespace ops {

class RowMean : public OpDef {
 public:
  explicit RowMean(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT});
    Attr("scale").AttrType(OPTIONAL).Float(1.0F);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(RowMean);

}  // namespace ops
