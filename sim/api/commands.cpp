#include "vusim/commands.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "sim/api/client/call.h"
#include "sim/report/diagnostic_text.h"
#include "sim/report/run_json.h"

namespace vusim::api {
namespace {

using Document = nlohmann::json;

// Found as the library loads, since the loader's path for it may be relative.
const std::string kOwnExecutable = [] {
  Dl_info library{};
  dladdr(&kOwnExecutable, &library);
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::canonical(library.dli_fname, ignored);
  return (path.parent_path().parent_path() / "bin/vusim").string();
}();

// A command that cannot start its work leaves most fields out.
template <class Value>
Value field(const Document& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? Value{} : found->get<Value>();
}

std::vector<Document> list(const Document& object, const char* key) {
  return field<std::vector<Document>>(object, key);
}

Setting setting_of(const Document& object, const char* key) {
  Setting setting;
  for (const auto& [name, value] : field<Document::object_t>(object, key)) {
    setting[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return setting;
}

std::vector<Diagnostic> diagnostics_of(const Document& object) {
  std::vector<Diagnostic> found;
  for (const Document& one : list(object, "diagnostics")) {
    found.push_back({field<std::string>(one, "code"),
                     field<std::string>(one, "severity") == "error",
                     field<std::string>(one, "file"), field<int>(one, "line"),
                     field<std::string>(one, "message"), field<std::string>(one, "fix")});
  }
  return found;
}

client::Reply refusal(std::string message, std::string fix) {
  const Diagnostics errors{usage_error(std::move(message), std::move(fix))};
  return {static_cast<int>(ExitStatus::BadInput), failure_json(errors).text(),
          diagnostics_text(errors, {})};
}

client::Reply ask(const std::string& command, const std::vector<std::string>& words,
                  const Request& request) {
  const auto surroundings = client::Surroundings::current(
      request.executable.empty() ? kOwnExecutable : request.executable);
  client::Reply reply = client::call(surroundings, command, words, request);
  if (!reply.json.empty()) return reply;
  return refusal(reply.report,
                 "keep bin and lib together; inside another project, set VUSIM_BUILD_TOOLS");
}

// Fills in what all answers have.
Document read_into(Answer& answer, client::Reply& reply) {
  Document document = Document::parse(reply.json);
  answer = {reply.status == 0, reply.status, diagnostics_of(document), std::move(reply.report),
            std::move(reply.json)};
  return document;
}

RunAnswer run_answer(client::Reply reply) {
  RunAnswer answer;
  answer.cycles = field<std::int64_t>(read_into(answer, reply), "cycles");
  answer.outputs = std::move(reply.arrays);
  return answer;
}

bool overlap(const Span& one, const Span& other) {
  const auto first = reinterpret_cast<std::uintptr_t>(one.data);
  const auto second = reinterpret_cast<std::uintptr_t>(other.data);
  return first < second + client::bytes_of(other) && second < first + client::bytes_of(one);
}

// Where the values of a written buffer go. A span that is given twice is one buffer.
Expected<void*> destination_of(const std::string& name, const Request& request) {
  const Span& span = request.buffers.at(name);
  bool writable = false;
  for (const auto& [other_name, other] : request.buffers) {
    if (other.data == span.data && other.type == span.type &&
        client::bytes_of(other) == client::bytes_of(span)) {
      writable |= other.writable;
    } else if (overlap(span, other)) {
      return usage_error(fmt::format("the kernel writes {}, which overlaps {}", name, other_name),
                         "give both the same span, or spans that lie apart");
    }
  }
  if (writable) return const_cast<void*>(span.data);
  return usage_error(fmt::format("the kernel writes {}, which is const", name),
                     "give a span that may be written");
}

}  // namespace

RunAnswer run(const std::string& program, const Request& request) {
  return run_answer(ask("run", {program}, request));
}

RunAnswer launch(const std::string& source, const std::string& function, const Request& request) {
  Request named = request;
  named.options.insert(named.options.end(), {"--kernel", function});
  RunAnswer answer = run(source, named);
  std::vector<std::pair<void*, const Array*>> stores;
  for (const auto& [name, array] : answer.outputs) {
    if (!request.buffers.contains(name)) continue;
    const Expected<void*> place = destination_of(name, request);
    if (!place) return run_answer(refusal(place.errors()[0].message, place.errors()[0].fix));
    stores.emplace_back(*place, &array);
  }
  for (const auto& [place, array] : stores) {
    std::memcpy(place, array->bytes.data(), array->bytes.size());
  }
  return answer;
}

CheckAnswer check(const std::vector<std::string>& programs, const Request& request) {
  client::Reply reply = ask("check", programs, request);
  CheckAnswer answer;
  const Document document = read_into(answer, reply);
  answer.checked = field<std::int64_t>(document, "checked");
  answer.skipped = field<std::int64_t>(document, "skipped");
  answer.failed = field<std::int64_t>(document, "failed");
  for (const Document& failure : list(document, "failures")) {
    answer.failures.push_back({field<std::string>(failure, "program"),
                               setting_of(failure, "params"), diagnostics_of(failure)});
  }
  return answer;
}

CompareAnswer compare(const std::vector<std::string>& programs, const Request& request) {
  client::Reply reply = ask("compare", programs, request);
  CompareAnswer answer;
  for (const Document& point : list(read_into(answer, reply), "points")) {
    answer.points.push_back({setting_of(point, "params"), {}, field<bool>(point, "too_close")});
    for (const Document& rank : list(point, "ranking")) {
      answer.points.back().ranking.push_back(
          {field<std::string>(rank, "program"), field<std::int64_t>(rank, "cycles")});
    }
  }
  return answer;
}

TuneAnswer tune(const std::string& program, const Setting& over, const Request& request) {
  Request tuned = request;
  for (const auto& [name, values] : over) {
    tuned.options.insert(tuned.options.end(), {"--over", name + "=" + values});
  }
  client::Reply reply = ask("tune", {program}, tuned);
  TuneAnswer answer;
  for (const Document& point : list(read_into(answer, reply), "points")) {
    answer.points.push_back({setting_of(point, "params"), setting_of(point, "best"),
                             field<std::int64_t>(point, "cycles")});
  }
  return answer;
}

PlanAnswer plan(const std::vector<std::string>& what, const Request& request) {
  client::Reply reply = ask("plan", what, request);
  PlanAnswer answer;
  const Document document = read_into(answer, reply);
  answer.name = field<std::string>(document, "name");
  answer.cycles = field<std::int64_t>(document, "cycles");
  answer.source = field<std::string>(document, "source");
  return answer;
}

}  // namespace vusim::api
