add_subdirectory(driver)
add_subdirectory(job)
add_subdirectory(runtime)
add_subdirectory(worker)
add_subdirectory(workload)

# `vusim cc` finds the headers beside its own `bin`, so the build folder gets the installed layout.
set(include_dir ${vusim_BINARY_DIR}/include/vusim/ascendc)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h)
foreach(header IN LISTS headers)
  configure_file(include/${header} ${include_dir}/${header} COPYONLY)
endforeach()
# Calls name their instruction by the simulator's own enumeration, which includes nothing of ours.
foreach(header isa/table/opcode.h isa/table/instructions.def)
  configure_file(${vusim_SOURCE_DIR}/${header} ${include_dir}/${header} COPYONLY)
endforeach()

add_library(vusim_every_call OBJECT every_call.cpp)
target_include_directories(vusim_every_call SYSTEM PRIVATE ${include_dir})
# The vendor's names would not pass the lint.
set_target_properties(vusim_every_call PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Other names under which kernels include what one of our headers has.
function(vusim_header_aliases header)
  foreach(alias IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${include_dir}/${alias} CONTENT "#include <${header}>\n")
  endforeach()
endfunction()
vusim_header_aliases(acl/acl.h acl/acl_base.h acl/acl_rt.h)
vusim_header_aliases(op_kernel/math_util.h op_kernel/platform_util.h)
vusim_header_aliases(tikicpulib.h cpu_debug_launch.h)
vusim_header_aliases(tiling/tiling_api.h register/tilingdata_base.h tiling/platform/platform_ascendc.h)
vusim_header_aliases(kernel_operator.h
  basic_api/kernel_basic_intf.h
  basic_api/kernel_operator_intf.h
  basic_api/kernel_operator_list_tensor_intf.h
  basic_api/kernel_vec_intf.h
  graph/c_types.h
  impl/dav_c220/kernel_operator_reg_others_impl.h
  kernel_basic_intf.h
  kernel_common.h
  kernel_log.h
  kernel_operator_intf.h
  kernel_operator_list_tensor_intf.h
  kernel_tensor.h
  kernel_tiling/kernel_tiling.h
  kernel_tpipe.h
  kernel_type.h
  kernel_utils.h
  kernel_vec_intf.h
  lib/matmul_intf.h
  register/op_impl_registry.h
  toolchain/slog.h
  utils/debug/asc_printf.h)
# With --vendor-library these are found first: the toolkit's headers that the library includes.
vusim_header_aliases(vusim_ascendc/library_tiling.h vendor/kernel_tiling/kernel_tiling.h)
vusim_header_aliases(vusim_ascendc/vendor_host.h
  vendor/graph/tensor.h
  vendor/graph/types.h
  vendor/register/tilingdata_base.h
  vendor/tiling/platform/platform_ascendc.h
  vendor/utils/tiling/platform/platform_ascendc.h)
# The library's headers have had three spellings.
set(library_calls
    activation/gelu activation/sigmoid activation/silu activation/softmax activation/swiglu
    math/acos math/acosh math/asin math/asinh math/atan math/atanh math/ceil math/cos math/cosh
    math/erf math/erfc math/exp math/floor math/log math/power math/round math/sign math/sin
    math/sinh math/tan math/tanh math/trunc math/xor pad/broadcast reduce/reduce reduce/sum
    sigmoid/sigmoid)
foreach(call IN LISTS library_calls)
  string(REPLACE "/" "/kernel_operator_" older ${call})
  vusim_header_aliases(kernel_operator.h adv_api/${call}.h lib/${call}.h lib/${older}_intf.h)
endforeach()

# An operator's host code is compiled apart from its kernel, and finds these first.
function(vusim_host_aliases header)
  list(TRANSFORM ARGN PREPEND host/)
  vusim_header_aliases(vusim_host/${header} ${ARGN})
endfunction()
vusim_host_aliases(all.h
  aclnn/opdev/platform.h
  ascendc/host_api/tiling/template_argument.h
  exe_graph/runtime/infer_shape_context.h
  exe_graph/runtime/runtime_attrs.h
  exe_graph/runtime/shape.h
  exe_graph/runtime/storage_shape.h
  exe_graph/runtime/tiling_context.h
  exe_graph/runtime/tiling_parse_context.h
  graph/c_types.h
  graph/operator.h
  graph/tensor.h
  graph/types.h
  graph/utils/type_utils.h
  log/error_code.h
  log/log.h
  op_common/log/log.h
  op_common/op_host/util/math_util.h
  op_common/op_host/util/platform_util.h
  op_host/tiling_base_util.h
  op_host/util/math_util.h
  op_host/util/platform_util.h
  op_host/util/shape_util.h
  platform/platform_ascendc.h
  platform/platform_info.h
  platform/platform_info_def.h
  platform/platform_infos_def.h
  platform/soc_spec.h
  register/op_def_registry.h
  register/op_impl_registry.h
  register/tilingdata_base.h
  tiling/platform/platform_ascendc.h
  util/math_util.h
  util/platform_util.h
  util/shape_util.h
  utils/tiling/platform/platform_ascendc.h)
vusim_header_aliases(vusim_ascendc/library_tiling.h host/kernel_tiling/kernel_tiling.h)
vusim_host_aliases(later_chips.h
  atvoss/broadcast/broadcast_tiling.h
  atvoss/elewise/elewise_base_struct.h
  atvoss/elewise/elewise_tiling.h
  op_common/atvoss/broadcast/broadcast_tiling.h
  op_common/atvoss/elewise/elewise_tiling.h
  op_common/atvoss/reduce/reduce_tiling.h)
vusim_host_aliases(library.h tiling/tiling_api.h tiling/broadcast/broadcast_tiling.h)
foreach(call IN LISTS library_calls)
  vusim_host_aliases(library.h lib/${call}_tiling.h tiling/${call}_tiling.h)
endforeach()
vusim_host_aliases(prototype.h graph/operator_reg.h)
vusim_host_aliases(short_floats.h
  op_host/util/bfloat16.h op_host/util/fp16.h util/bfloat16.h util/fp16.h)
vusim_host_aliases(tiling_steps.h op_common/op_host/tiling_base_class.h op_host/tiling_base_class.h)

install(DIRECTORY ${include_dir} DESTINATION include/vusim)
install(TARGETS vusim_ascendc vusim-worker LIBRARY DESTINATION lib/vusim RUNTIME DESTINATION lib/vusim)
