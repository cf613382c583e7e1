// `vusim._native`: the library's one call, and a look at DLPack tensors. It uses Python's buffers
// and nothing of NumPy, so one build serves every version of that.
#include <dlpack/dlpack.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <exception>
#include <tuple>

#include "sim/api/client/call.h"

namespace py = pybind11;

namespace vusim {
namespace {

using Words = std::vector<std::string>;
using Texts = std::map<std::string, std::string>;
// The type, the shape and the address of dense elements, which Python keeps alive.
using Spans = std::map<std::string, std::tuple<api::Type, api::Dimensions, std::uintptr_t>>;
// The function, rtol, atol and the name.
using Functions =
    std::map<std::string,
             std::tuple<py::object, std::optional<double>, std::optional<double>, std::string>>;

std::map<std::string, api::Span> spans_of(const Spans& given) {
  std::map<std::string, api::Span> spans;
  for (const auto& [name, fields] : given) {
    api::Span& span = spans[name];
    std::uintptr_t address = 0;
    std::tie(span.type, span.shape, address) = fields;
    span.data = reinterpret_cast<const void*>(address);
  }
  return spans;
}

// `function` gives dense doubles.
std::vector<double> call_reference(py::handle function, const api::Case& run) {
  const py::gil_scoped_acquire gil;
  const py::buffer_info values =
      function(run.params, run.inputs, run.buffer, run.shape).cast<py::buffer>().request();
  const auto* first = static_cast<const double*>(values.ptr);
  return {first, first + values.size};
}

void check_signals() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

// Python ends a daemon thread where it asks for the GIL during shutdown. In a destructor, as in
// that of py::gil_scoped_release, that would abort the process.
template <class Work>
void without_gil(const Work& work) {
  PyThreadState* const thread = PyEval_SaveThread();
  std::exception_ptr error;
  try {
    work();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  PyEval_RestoreThread(thread);
  if (error) std::rethrow_exception(error);
}

py::tuple call(const std::string& executable, const std::string& command, const Words& words,
               const Words& options, const Texts& texts, const Spans& inputs, const Spans& buffers,
               const Texts& arguments, const Functions& references, const Words& keep,
               bool hears_signals) {
  api::Request request{.inputs = spans_of(inputs),
                       .buffers = spans_of(buffers),
                       .arguments = arguments,
                       .keep = keep,
                       .options = options,
                       .texts = texts};
  for (const auto& [buffer, fields] : references) {
    const py::handle function = std::get<0>(fields);
    request.references[buffer] = {
        [function](const api::Case& run) { return call_reference(function, run); },
        std::get<1>(fields), std::get<2>(fields), std::get<3>(fields)};
  }
  if (hears_signals) request.while_waiting = check_signals;
  const auto surroundings = client::Surroundings::current(executable);
  client::Reply reply;
  without_gil([&] { reply = client::call(surroundings, command, words, request); });
  return py::make_tuple(reply.status, reply.json, py::bytes(reply.report), std::move(reply.arrays));
}

// The capsule stays unconsumed, so the elements live as long as it does.
py::tuple describe_dlpack(const py::object& capsule) {
  const void* managed = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (managed == nullptr) throw py::error_already_set();
  const DLTensor& tensor = static_cast<const DLManagedTensor*>(managed)->dl_tensor;
  std::optional<api::Dimensions> strides;
  if (tensor.strides != nullptr) strides.emplace(tensor.strides, tensor.strides + tensor.ndim);
  return py::make_tuple(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset,
                        int{tensor.dtype.code}, tensor.dtype.bits * tensor.dtype.lanes,
                        api::Dimensions(tensor.shape, tensor.shape + tensor.ndim), strides);
}

void define_module(py::module_& module) {
  py::enum_<api::Type>(module, "Type")
      .value("f16", api::Type::F16)
      .value("f32", api::Type::F32)
      .value("bf16", api::Type::Bf16)
      .value("i8", api::Type::I8)
      .value("u8", api::Type::U8)
      .value("i16", api::Type::I16)
      .value("u16", api::Type::U16)
      .value("i32", api::Type::I32)
      .value("u32", api::Type::U32)
      .value("i64", api::Type::I64);
  py::class_<api::Array>(module, "Array", py::buffer_protocol())
      .def_readonly("type", &api::Array::type)
      .def_readonly("shape", &api::Array::shape)
      .def_buffer([](api::Array& array) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(array.bytes.data()),
                               std::ssize(array.bytes));
      });
  module.def("call", &call);
  module.def("describe_dlpack", &describe_dlpack);
  module.attr("version") = VUSIM_VERSION;
}

}  // namespace
}  // namespace vusim

PYBIND11_MODULE(_native, module) { vusim::define_module(module); }
