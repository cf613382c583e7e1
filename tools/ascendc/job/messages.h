// What `vusim` and its worker say to each other, over a socket.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <csignal>
#include "tools/ascendc/job/job.h"
#include "tools/ascendc/job/operator_call.h"

namespace vusim::abi {

// The worker's end of the socket. Its standard output and error are the kernels' to print on.
inline constexpr int kWorkerSocket = 3;

// It ends a worker whose host code has run for `SimOptions::max_idle`.
inline constexpr int kIdleHostSignal = SIGPROF;

struct WorkRequest {
  std::vector<std::string> libraries;   // compiled from the sources, in their order
  Job job;                              // without launches, it only asks for the signatures
  std::optional<TilingRequest> tiling;  // in place of both
};

struct WorkReply {
  Recorded recorded;
  std::vector<KernelSignature> kernels;
  std::optional<TilingAnswer> tiling;
  bool last = false;  // the worker ends, because user code may have damaged it
};

// These give false or nothing once the other side has gone.
bool send_message(int socket, const WorkRequest& request);
bool send_message(int socket, const WorkReply& reply);
std::optional<WorkRequest> receive_request(int socket);
std::optional<WorkReply> receive_reply(int socket);

}  // namespace vusim::abi
