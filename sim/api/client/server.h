// A `vusim --serve` process, and those of them that wait for another call.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "isa/io/descriptor.h"

namespace vusim::client {

// What a server takes from its caller as it starts. It serves only calls that have the same.
struct Surroundings {
  std::string executable;
  std::vector<std::string> environment;
  std::string folder;

  // No other thread may change the environment meanwhile.
  static Surroundings current(std::string executable);
  bool operator==(const Surroundings&) const = default;
};

// It has a process group of its own, with its compilers and workers, and all that ends with it.
class Server {
 public:
  // An idle one, or else a new one.
  static std::unique_ptr<Server> take(const Surroundings& surroundings);
  static void give_back(std::unique_ptr<Server> server);

  explicit Server(Surroundings surroundings);
  ~Server() { stop(); }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] int socket() const { return socket_.get(); }
  // Of one that has not answered: why not.
  std::string explain_silence();

 private:
  void start();
  std::string stop();

  Surroundings surroundings_;
  pid_t owner_;
  pid_t process_ = 0;
  int start_error_ = 0;
  Descriptor socket_;
  Descriptor lifeline_;
  Descriptor last_words_;  // its standard error, where the loader names a missing library
};

}  // namespace vusim::client
