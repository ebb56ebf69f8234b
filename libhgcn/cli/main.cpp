#include <csignal>
#include <iostream>

#include <c10/util/Exception.h>

#include "hgcn/core/error.hpp"
#include "parse.hpp"
#include "terminal.hpp"

namespace {

using namespace hgcn;
using namespace hgcn::cli;

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void run(int argc, char** argv) {
  // clang-format off
  const std::vector<Command> commands = {
      evaluate_command(),
      tune_command(),
      train_command(),
      predict_command(),
      explain_command(),
      check_command(),
      embed_command(),
      simulate_command(),
      options_command(),
  };
  // clang-format on
  if (const auto invocation = parse(commands, argc, argv)) {
    Terminal terminal;
    invocation->command.run(invocation->arguments, terminal);
  }
  if (!std::cout.flush()) {
    throw Error("cannot write to standard output");
  }
}

int report(const char* message, int status) {
  std::cerr << "hgcn: " << message << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // A file size limit should fail the write, as a full disk does, and not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    run(argc, argv);
    return 0;
  } catch (const InputError& error) {
    return report(error.what(), kBadInput);
  } catch (const c10::Error& error) {
    return report(error.what_without_backtrace(), kFailed);
  } catch (const std::bad_alloc&) {
    return report("out of memory", kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}
