// The macros with which a tiling function checks its inputs. Its errors become the reason for which
// a shape is skipped; all else that it logs is dropped.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <sstream>
#include <string>
#include <type_traits>

#include "vusim_host/registry.h"

namespace vusim::host {

template <class T>
auto for_printf(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return value.c_str();
  } else {
    return value;
  }
}

template <class... Values>
void log_formatted(const std::string& format, const Values&... values) {
  char text[1024];
  std::snprintf(text, sizeof text, format.c_str(), for_printf(values)..., 0);
  log_error(text);
}

template <class... Parts>
void log_invalid(const char* what, const Parts&... parts) {
  std::ostringstream text;
  text << "invalid " << what;
  ((text << ": " << parts), ...);
  log_error(text.str());
}

}  // namespace vusim::host

#define OP_LOGE(node, ...) ::vusim::host::log_formatted(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGD(...) static_cast<void>(0)
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define OP_EVENT OP_LOGD
#define D_OP_LOGE OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGD
#define D_OP_LOGW OP_LOGD
// It goes with an OP_LOGE of the same words.
#define REPORT_INNER_ERR_MSG OP_LOGD

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                               \
  OP_CHECK_IF((pointer) == nullptr, ::vusim::host::log_error(#pointer " is null"), \
              return ge::GRAPH_FAILED)

#define VUSIM_LOG_INVALID(what, node, ...) ::vusim::host::log_invalid(what, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) VUSIM_LOG_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) VUSIM_LOG_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) VUSIM_LOG_INVALID("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) VUSIM_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) VUSIM_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) VUSIM_LOG_INVALID("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) VUSIM_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) VUSIM_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) VUSIM_LOG_INVALID("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) VUSIM_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) VUSIM_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) VUSIM_LOG_INVALID("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) VUSIM_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) VUSIM_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) VUSIM_LOG_INVALID("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) VUSIM_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) VUSIM_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) VUSIM_LOG_INVALID("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) VUSIM_LOG_INVALID("count of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) VUSIM_LOG_INVALID("length of a list", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON OP_LOGE_FOR_INVALID_LISTSIZE
#define OP_LOGE_FOR_INVALID_STRIDE(...) VUSIM_LOG_INVALID("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(...) VUSIM_LOG_INVALID("argument", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(...) VUSIM_LOG_INVALID("setting", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_WITH_INVALID_ATTR_SIZE OP_LOGE_FOR_INVALID_LISTSIZE
#define OP_LOGE_WITH_INVALID_INPUT OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE OP_LOGE_FOR_INVALID_SHAPESIZE
