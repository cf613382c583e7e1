#include "tools/plan/formula/tiling.h"

namespace vusim::plan {

Area Tiling::area_of(const Node& node) const {
  Extent height = rows().extent;
  Extent width = columns().extent;
  // What all groups share must also serve a larger one than the first.
  Extent& results = frame.along_rows ? height : width;
  if (!node.per_group) results.count = results.most;
  if (node.by_row && node.by_column) return {height, width, pitch};
  return {{}, node.by_row ? height : node.by_column ? width : Extent{}};
}

std::int64_t Tiling::elements_of(const Node& node) const {
  const Area area = area_of(node);
  const std::int64_t values = area.pitch == 0 ? area.columns.most : area.rows.most * area.pitch;
  const std::int64_t elements = align_up(values * (node.spread ? kFloatBlock : 1), kFloatLanes);
  return node.is_bits() ? ceil_div(elements, bits_of(DataType::U8)) : elements;
}

View Tiling::view_of(const Node& node, BufferId buffer, const Expr& offset) const {
  const std::int64_t step = node.spread ? kFloatBlock : node.by_column ? pitch : 0;
  return {buffer, node.type, offset, node.by_row ? step : 0, node.spread};
}

View Tiling::tensor_view(const Node& node, std::size_t tensor) const {
  View view{static_cast<BufferId>(tensor), node.type};
  Expr rest = batch;
  for (const Dimension& next : frame.batches) {
    const Expr index = &next == &frame.batches.back() ? rest : rest % next.size;
    view.offset = view.offset + index * next.strides[tensor];
    rest = rest / next.size;
  }
  const Expr& stride = frame.rows.strides[tensor];
  view.offset =
      view.offset + rows().first * stride + columns().first * frame.columns.strides[tensor];
  if (node.by_row && node.by_column && stride.constant()) view.pitch = stride.evaluate();
  return view;
}

Call Tiling::transfer(Pipe pipe, const Node& node, std::size_t tensor, const View& tile) const {
  const Area area = area_of(node);
  const Expr& stride = frame.rows.strides[tensor];
  const bool dense = area.rows.most == 1 || (area.columns.count.is(pitch) && stride.is(pitch));
  return transfer_call(pipe, tensor_view(node, tensor), tile, dense ? 1 : area.rows.count,
                       dense ? area.rows.count * area.columns.count : area.columns.count, stride);
}

Call transfer_call(Pipe pipe, const View& global, const View& local, const Expr& bursts,
                   const Expr& elements, const Expr& stride) {
  const bool loads = pipe == Pipe::Mte2;
  const std::int64_t size = size_of(local.type).count();
  Call call = make_call(Opcode::DataCopyPad);
  aim(call, loads ? Role::Src0 : Role::Dst, global, Space::Gm);
  aim(call, loads ? Role::Dst : Role::Src0, local);
  call.fields = {{Field::BurstBytes, elements * size}, {Field::Repeat, bursts}};
  if (bursts.is(1)) return call;
  const std::int64_t block = kBlockBytes.count();
  call.fields.emplace_back(loads ? Field::SrcGap : Field::DstGap,
                           stride.same_as(elements) ? 0 : (stride - elements) * size);
  call.fields.emplace_back(loads ? Field::DstGap : Field::SrcGap,
                           (local.pitch - elements) / (block / size) * block);
  return call;
}

}  // namespace vusim::plan
