// LZO's library is under the GPL, so the lzop program does the work. A build has the
// toolchain's; an installed skep does not come with one, and uses that on PATH.

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/module.h"
#include "formats/codec/codec.h"
#include "formats/malformed.h"

namespace skep {
namespace {

Error CannotRun() {
  Error error = SystemError("run", "lzop");
  error.hint = ".lzo files need the lzop program on PATH";
  return error;
}

// What lzop prints for some input. One socket serves both directions: unlike a pipe, it can be
// written to without the risk of SIGPIPE.
class LzopStream final : public ByteStream {
 public:
  LzopStream(const char* mode, CompressedInput input) : next_input_(std::move(input)) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      throw CannotRun();
    }
    const int failure = Spawn(mode, ends[1]);
    close(ends[1]);
    socket_ = ends[0];
    if (failure != 0) {
      close(socket_);
      errno = failure;
      throw CannotRun();
    }
  }

  ~LzopStream() override {
    close(socket_);
    if (child_ != 0) waitpid(child_, nullptr, 0);
  }

  size_t ReadSome(std::span<char> buffer) override {
    while (child_ != 0) {
      pollfd wanted{socket_, static_cast<short>(feeding_ ? POLLIN | POLLOUT : POLLIN), 0};
      if (poll(&wanted, 1, -1) < 0) continue;
      if ((wanted.revents & POLLOUT) != 0) Feed();
      const ssize_t count = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (count > 0) return static_cast<size_t>(count);
      if (count == 0 || (errno != EAGAIN && errno != EINTR)) Reap();
    }
    return 0;
  }

 private:
  int Spawn(const char* mode, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char* arguments[] = {const_cast<char*>("lzop"), const_cast<char*>(mode), nullptr};
    char* no_environment[] = {nullptr};  // $LZOP would add options.
    static const std::string own = InstalledPath("libexec/lzop");
    const char* program = access(own.c_str(), X_OK) == 0 ? own.c_str() : "lzop";
    const int failure =
        posix_spawnp(&child_, program, &actions, nullptr, arguments, no_environment);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
  }

  void Feed() {
    if (input_.empty()) input_ = next_input_();
    if (input_.empty()) {
      shutdown(socket_, SHUT_WR);
      feeding_ = false;
      return;
    }
    const ssize_t count = send(socket_, input_.data(), input_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) input_.remove_prefix(static_cast<size_t>(count));
  }

  void Reap() {
    int status = -1;
    while (waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
    child_ = 0;
    if (status != 0) throw Malformed("lzop finds the data damaged or cut short");
  }

  CompressedInput next_input_;
  std::string_view input_;
  bool feeding_ = true;
  int socket_ = -1;
  pid_t child_ = 0;
};

constexpr std::string_view kEndMark{"\0\0\0\0", 4};

// The header and blocks of a file, without its end mark.
ByteBuffer RunLzop(std::string_view bytes) {
  constexpr size_t kStep = 256 << 10;
  LzopStream stream("-c", [&bytes] { return std::exchange(bytes, {}); });
  ByteBuffer file;
  while (const size_t count = stream.ReadSome({file.Room(kStep), kStep})) file.Advance(count);
  file.SetEnd(file.data() + file.size() - kEndMark.size());
  return file;
}

std::string_view Header() {
  static const ByteBuffer header = RunLzop({});
  return header.view();
}

// Hadoop stops at the first end mark, so the parts of a file are bare blocks.
void CompressBlocks(std::string_view bytes, ByteBuffer& out) {
  out.Append(RunLzop(bytes).view().substr(Header().size()));
}

std::unique_ptr<ByteStream> Decompress(CompressedInput input) {
  return std::make_unique<LzopStream>("-dc", std::move(input));
}

}  // namespace

const Codec kLzopCodec{
    "lzop",  "com.hadoop.compression.lzo.LzopCodec", ".lzo", CompressBlocks, Decompress, Header,
    kEndMark};

}  // namespace skep
