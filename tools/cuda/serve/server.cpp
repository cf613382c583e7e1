#include "tools/cuda/serve/server.h"

#include <new>

#include "tools/cuda/serve/library.h"
#include "tools/cuda/serve/replay.h"

namespace vusim::reference {
namespace {

std::string one_printable_line(std::string text) {
  for (char& c : text) {
    if (c < ' ' || c > '~') c = '?';
  }
  return text;
}

class Server {
 public:
  Server(Backend& backend, std::FILE* input, std::FILE* output)
      : backend_(backend), reader_(input), output_(output) {}

  // False at the end of the input. Throws a Refusal only when the framing is lost.
  bool answer_next() {
    Statement header;
    if (!reader_.begin(header)) return false;
    try {
      reply("ok", answer(header));
    } catch (const Refusal& refusal) {
      if (refusal.kind == Refusal::Kind::LostFraming) throw;
      refuse_whole_request(refusal);
    } catch (const std::bad_alloc&) {
      refuse_whole_request({Refusal::Kind::Error, "too little memory for this request"});
    } catch (const std::exception& error) {
      refuse_whole_request({Refusal::Kind::Error, error.what()});
    }
    return true;
  }

  void refuse(const Refusal& refusal) {
    Results lines;
    lines.add("message " + one_printable_line(refusal.message));
    if (refusal.instruction) lines.add("instruction " + std::to_string(*refusal.instruction));
    reply(refusal.kind == Refusal::Kind::NotChecked ? "not-checked" : "error", lines);
  }

 private:
  Results answer(Statement& header) {
    const std::vector<std::string_view> words = header.take_words();
    if (header.name() != "vusim-cuda" || words.size() != 2) {
      fail("a request starts with 'vusim-cuda 1 KIND'");
    }
    if (words[0] != "1") fail("this program speaks protocol 1, not " + in_quotes(words[0]));
    if (words[1] == "replay") return answer_replay(backend_, read_replay_request(header, reader_));
    header.finish();
    if (words[1] == "library") return answer_library(backend_, reader_);
    if (words[1] == "hello") return answer_hello();
    decline("unknown request " + in_quotes(words[1]));
  }

  Results answer_hello() {
    Statement statement;
    if (reader_.next(statement)) fail("'hello' takes no statements");
    Results results;
    results.add("version " VUSIM_CUDA_VERSION);
    const std::string& fallback = backend_.info.fallback;
    if (!fallback.empty()) results.add("fallback " + one_printable_line(fallback));
    return results;
  }

  // The caller may still be writing, and would block for ever on a reply that it is not reading.
  void refuse_whole_request(const Refusal& refusal) {
    reader_.skip_to_end();
    refuse(refusal);
  }

  void reply(const char* status, const Results& results) {
    std::fprintf(output_, "vusim-cuda 1 %s\nbackend %s\ndevice %s\n", status,
                 backend_.info.name.c_str(), one_printable_line(backend_.info.device).c_str());
    std::fwrite(results.text().data(), 1, results.text().size(), output_);
    std::fputs("end\n", output_);
    std::fflush(output_);
  }

  Backend& backend_;
  RequestReader reader_;
  std::FILE* output_;
};

}  // namespace

bool serve(Backend& backend, std::FILE* input, std::FILE* output) {
  Server server(backend, input, output);
  try {
    while (server.answer_next()) {
      if (std::ferror(output) != 0) return false;
    }
    return true;
  } catch (const Refusal& refusal) {
    server.refuse(refusal);
    return false;
  }
}

}  // namespace vusim::reference
