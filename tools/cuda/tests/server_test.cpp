// What stored text cases cannot show: binary payloads, broken streams, and seeded comparisons.
// The first argument names the test.

#include "tools/cuda/serve/server.h"

#include <cstdlib>
#include <random>

#include "tools/cuda/serve/text.h"
#include "tools/cuda/tests/random_program.h"

namespace vusim::reference {
namespace {

constexpr int kExitSkipped = 77;

void expect(bool condition, const std::string& what) {
  if (condition) return;
  std::fprintf(stderr, "failed: %s\n", what.c_str());
  std::exit(EXIT_FAILURE);
}

struct Conversation {
  std::string replies;
  bool finished;

  bool has(const std::string& text) const { return replies.find(text) != std::string::npos; }
  // The reply without the lines that name the back end.
  std::string results() const {
    return replies.substr(replies.find('\n', replies.find("device ")));
  }
};

Conversation converse(Backend& backend, std::string requests) {
  char* buffer = nullptr;
  size_t size = 0;
  std::FILE* const input = fmemopen(requests.data(), requests.size(), "r");
  std::FILE* const output = open_memstream(&buffer, &size);
  const bool finished = serve(backend, input, output);
  std::fclose(input);
  std::fclose(output);
  Conversation conversation = {std::string(buffer, size), finished};
  std::free(buffer);
  return conversation;
}

template <typename T>
std::string raw_field(const std::vector<T>& items) {
  const size_t size = items.size() * sizeof(T);
  return "raw=" + std::to_string(size) + "\n" +
         std::string(reinterpret_cast<const char*>(items.data()), size);
}

// Between each half and the next, every mode must pick the neighbour that its definition names.
void half_rounding(Backend& /*host*/) {
  constexpr Type kHalf = Type::F16;
  for (Bits low = 0; low + 1 < infinity(kHalf); ++low) {
    const Bits high = low + 1;
    const double tie = (to_double(low, kHalf) + to_double(high, kHalf)) / 2;
    const auto gives = [low](double value, Round mode, Bits wanted) {
      if (float_from_double(value, kHalf, mode) != wanted)
        expect(false, "next to " + hex_text(low));
    };
    gives(to_double(low, kHalf), Round::Ceil, low);
    gives(tie, Round::Rint, low % 2 == 0 ? low : high);
    gives(std::nextafter(tie, 0), Round::Rint, low);
    gives(std::nextafter(tie, INFINITY), Round::Rint, high);
    gives(tie, Round::Away, high);
    gives(tie, Round::Trunc, low);
    gives(tie, Round::Odd, low | 1);
    gives(-tie, Round::Floor, sign_bit(kHalf) | high);
    gives(-tie, Round::Ceil, sign_bit(kHalf) | low);
  }
}

void raw_bytes(Backend& host) {
  const std::string awkward = raw_field(std::vector<char>{'\n', 'e', 'n', 'd', '\n', '\0', '#'});
  const Conversation copy =
      converse(host, "vusim-cuda 1 replay trace=raw\nwrite at=gm:3 " + awkward +
                         "SetValue dst=ub:6:u16 scalar=0x1234\nread at=gm:3 bytes=7\nend\n");
  expect(copy.has("data " + awkward), "raw bytes come back unchanged");
  const std::vector<uint64_t> record = {uint64_t{2} << 32, 0, 6, 0x1234};
  expect(copy.has("trace records=1 next=1 " + raw_field(record) + "end\n"), "a raw trace record");

  const Conversation sum =
      converse(host, "vusim-cuda 1 library\ninput name=x type=f32 shape=2,2 " +
                         raw_field<float>({1, 2, 3, 4}) + "formula @x sum:0\nend\n");
  expect(sum.has("result rows=1 columns=2 " + raw_field<double>({4, 6})), "a raw result");

  const Conversation refused = converse(host, "vusim-cuda 1 replay\nSort\nwrite at=ub:0 " +
                                                  awkward + "end\nvusim-cuda 1 hello\nend\n");
  expect(refused.finished && refused.has("not-checked") && !refused.has("error") &&
             refused.has("version "),
         "a refused request's raw bytes are skipped");
}

void lost_framing(Backend& host) {
  const Named<const char*> cases[] = {
      {"GetAccVal\n", "the input ends before 'end'"},
      {"write at=ub:0 raw=100\nshort\nend\n", "the input ends inside raw bytes"},
      {"write at=ub:0 raw=-1\nend\n", "raw must be a byte count"},
      {"write at=ub:0 raw=1 raw=2\nend\n", "'raw' is given twice"}};
  for (const Named<const char*>& broken : cases) {
    const Conversation reply = converse(host, "vusim-cuda 1 replay\n" + std::string(broken.name));
    expect(!reply.finished && reply.has("vusim-cuda 1 error\n") && reply.has(broken.value),
           broken.value);
  }
}

// Changed digits mostly keep a request readable, and so reach the kernel with wild operands.
void damaged_requests(Backend& host) {
  constexpr uint64_t kRequests = 400;
  int refused = 0;
  for (uint64_t seed = 0; seed < kRequests; ++seed) {
    std::string request = random_replay_request(seed, 2);
    std::mt19937_64 random(seed);
    const size_t first = request.find(" dst=");
    const size_t place = first + random() % (request.size() - first - sizeof("\nend\n"));
    request.insert(place, seed % 4 == 0 ? std::string(1, static_cast<char>(random())) : "999");
    const Conversation reply = converse(host, request);
    expect(reply.finished && reply.replies.ends_with("end\n"), "seed " + std::to_string(seed));
    refused += reply.has("\nmessage ");
  }
  expect(refused > 0 && refused < int{kRequests}, "some are refused and some are run");
}

// Without a GPU, this is all that shows the programs of the next test to be valid.
void random_programs(Backend& host) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Conversation reply = converse(host, random_replay_request(seed, 20));
    expect(reply.replies.starts_with("vusim-cuda 1 ok"), reply.replies);
  }
}

void gpu_equals_host(Backend& host) {
  constexpr uint64_t kPrograms = 1000;
  std::string why_not;
  const std::unique_ptr<Backend> gpu = open_gpu_backend(why_not);
  if (!gpu) {
    std::printf("skipped: %s\n", why_not.c_str());
    std::exit(kExitSkipped);
  }
  for (uint64_t seed = 0; seed < kPrograms; ++seed) {
    const std::string request = random_replay_request(seed, 20);
    const Conversation wanted = converse(host, request);
    expect(wanted.replies.starts_with("vusim-cuda 1 ok"), wanted.replies);
    expect(converse(*gpu, request).results() == wanted.results(), "seed " + std::to_string(seed));
  }
}

constexpr Named<void (*)(Backend&)> kTests[] = {
    {"half_rounding", half_rounding},     {"raw_bytes", raw_bytes},
    {"lost_framing", lost_framing},       {"damaged_requests", damaged_requests},
    {"random_programs", random_programs}, {"gpu_equals_host", gpu_equals_host}};

}  // namespace
}  // namespace vusim::reference

int main(int argc, char** argv) {
  namespace reference = vusim::reference;
  const auto test = reference::find_named(reference::kTests, argc == 2 ? argv[1] : "");
  reference::expect(test.has_value(), "the one argument must name a test");
  (*test)(*reference::open_host_backend(reference::HostThreads::Fibers));
}
