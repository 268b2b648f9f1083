// TRANSFORM as a source of rows. A thread of its own runs the plan below it into the command's
// input, while the plan above it reads the command's output. Each pipe holds back whoever is ahead.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <thread>

#include "engine/first_failure.h"
#include "engine/row_estimates.h"
#include "engine/row_source.h"
#include "engine/script_process.h"
#include "engine/script_rows.h"
#include "formats/text/line_blocks.h"
#include "formats/text/record_buffer.h"
#include "formats/text/record_reader.h"
#include "types/time_zone.h"

namespace skep {
namespace {

// How long a wait lasts before it looks for a reason to give up.
constexpr int kPatienceMilliseconds = 20;
constexpr int kPipeBytes = 256 << 10;

struct Pipe {
  Pipe() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw SystemError("make", "a pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
    fcntl(ends[1], F_SETPIPE_SZ, kPipeBytes);  // Only for speed, so it may fail.
  }

  Descriptor reading;
  Descriptor writing;
};

// Waits for an event or for the other end to close, and returns which. `check` throws to give up.
template <typename Check>
int Await(const Descriptor& end, int16_t event, Check check) {
  pollfd wanted{.fd = end.get(), .events = event};
  do {
    check();
  } while (poll(&wanted, 1, kPatienceMilliseconds) <= 0);
  return wanted.revents;
}

// Runs a Transform's input into a pipe, and closes that once every row is in it.
class Feeder final : private RowSink {
 public:
  Feeder(const Plan& transform, const Execution& outer)
      : format_(ScriptInputFormat(transform, outer.context)),
        execution_{outer.context, stopped_,   outer.threads,
                   outer.parquet, estimates_, outer.deliver} {
    fcntl(pipe_.writing.get(), F_SETFL, O_NONBLOCK);
    thread_ = std::jthread([this, rows = transform.inputs[0], zone = TimeZone::Displayed()] {
      TimeZone::SetDisplayed(zone);
      try {
        execution_.deliver(rows, *this, execution_);
        pipe_.writing = Descriptor();
      } catch (...) {
        failure_.Record();
      }
    });
  }
  ~Feeder() override { stopped_ = true; }

  // It stays open here too, so that a command that stops reading causes no SIGPIPE.
  const Descriptor& output() const { return pipe_.reading; }

  void CheckHealthy() {
    if (!failure_.happened()) return;
    if (thread_.joinable()) thread_.join();
    failure_.Rethrow();
  }

 private:
  struct Lines final : Piece {
    ByteBuffer text;
  };

  class LineLane final : public Lane {
   public:
    explicit LineLane(std::unique_ptr<RowEncoder> encoder) : encoder_(std::move(encoder)) {}

    void Add(const Batch& batch) override {
      encoder_->StartBatch(batch);
      encoder_->Encode({.size = batch.rows}, text_);
    }
    size_t BufferedBytes() const override { return text_.size(); }
    std::unique_ptr<Piece> Cut() override {
      if (text_.empty()) return nullptr;
      auto lines = std::make_unique<Lines>();
      lines->bytes = text_.size();
      lines->text = std::exchange(text_, {});
      return lines;
    }

   private:
    std::unique_ptr<RowEncoder> encoder_;
    ByteBuffer text_;
  };

  std::unique_ptr<Lane> OpenLane() override {
    return std::make_unique<LineLane>(
        MakeScriptEncoder(format_, EscapesScriptRows(execution_.context)));
  }

  void Append(std::unique_ptr<Piece> piece) override {
    for (std::string_view rest = static_cast<Lines&>(*piece).text.view(); !rest.empty();) {
      Await(pipe_.writing, POLLOUT, [&] { execution_.CheckCancelled(); });
      const ssize_t count = write(pipe_.writing.get(), rest.data(), rest.size());
      if (count < 0 && errno != EAGAIN && errno != EINTR) throw SystemError("write to", "a pipe");
      rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
  }

  const FileFormat format_;
  std::atomic<bool> stopped_ = false;
  RowEstimates estimates_;
  const Execution execution_;
  Pipe pipe_;
  FirstFailure failure_;
  std::jthread thread_;
};

// The lines that the command prints, as soon as it prints them.
class ScriptLines final : public RecordSource {
 public:
  ScriptLines(const Plan& plan, const Execution& execution) : plan_(plan), execution_(execution) {}

  void Open(const FileSplit&) override {
    feeder_.emplace(plan_, execution_);
    // As in Hive, a command that would get no rows is not run.
    if ((Await(feeder_->output(), POLLIN, [&] { Check(); }) & POLLIN) == 0) return;
    Pipe pipe;
    script_.emplace(plan_.As<Transform>()->command, feeder_->output(), pipe.writing,
                    execution_.context);
    output_ = std::move(pipe.reading);
  }

  Records Next() override {
    batch_.Clear();
    while (lines_.empty() && output_.is_open()) ReadLines();
    const bool escapes = EscapesScriptRows(execution_.context);
    for (std::string row; !lines_.empty() && !batch_.IsFull();) {
      const std::string_view line = TakeLine(lines_);
      if (escapes) UnescapeScriptRow(line, row);
      batch_.Add(escapes ? row : line);
    }
    return batch_.records();
  }

  uint64_t Offset(size_t) const override { return 0; }

 private:
  void Check() {
    execution_.CheckCancelled();
    feeder_->CheckHealthy();
  }

  void ReadLines() {
    text_.DropFront(std::exchange(whole_, 0));
    if (text_.size() > kLongestRecord) {
      throw Error(ErrorCode::Execution, "the TRANSFORM command printed a line over 1 GiB long");
    }
    Await(output_, POLLIN, [&] { Check(); });
    const size_t earlier = text_.size();
    const ssize_t count = read(output_.get(), text_.Room(kPipeBytes), kPipeBytes);
    if (count < 0 && errno != EINTR) throw SystemError("read from", "a pipe");
    text_.Advance(std::max<ssize_t>(count, 0));
    if (count == 0) {
      AwaitExit();
      whole_ = text_.size();
    } else {
      // A line feed may yet follow a carriage return at the very end.
      std::string_view added = text_.view().substr(earlier);
      if (added.ends_with('\r')) added.remove_suffix(1);
      if (const size_t last = added.find_last_of("\r\n"); last != added.npos) {
        whole_ = earlier + last + 1;
      }
    }
    lines_ = text_.view().substr(0, whole_);
  }

  void AwaitExit() {
    output_ = Descriptor();
    for (useconds_t pause = 100; !script_->HasSucceeded();
         pause = std::min<useconds_t>(2 * pause, 1000 * kPatienceMilliseconds)) {
      Check();
      usleep(pause);
    }
    Check();
    feeder_.reset();
  }

  const Plan& plan_;
  const Execution& execution_;
  std::optional<Feeder> feeder_;
  std::optional<ScriptProcess> script_;
  Descriptor output_;
  ByteBuffer text_;
  size_t whole_ = 0;        // How much of the text is whole lines.
  std::string_view lines_;  // Those not yet taken.
  RecordBuffer batch_;
};

class ScriptCursor final : public RowCursor {
 public:
  ScriptCursor(const Plan& plan, const Execution& execution)
      : format_(ScriptOutputFormat(plan, execution.context)),
        reader_(MakeRecordReader(format_, plan.output.size(),
                                 std::make_unique<ScriptLines>(plan, execution))),
        is_decoded_(plan.output.size()) {
    for (const PlanColumn& column : plan.output) columns_.emplace_back(column.type);
  }

  void Open(size_t) override { reader_->Open({}); }

  size_t Next() override {
    rows_.resize(NamingOutput([&] { return reader_->NextBatch(); }));
    for (uint32_t row = 0; row < rows_.size(); ++row) rows_[row] = row;
    is_decoded_.assign(columns_.size(), false);
    return rows_.size();
  }

  ColumnView Read(size_t index) override {
    Column& column = columns_[index];
    if (is_decoded_[index]) return column.View();
    column.Reset(rows_.size());
    NamingOutput([&] { reader_->ReadColumn(index, {rows_.data(), rows_.size()}, column); });
    is_decoded_[index] = true;
    return column.View();
  }

  void Narrow(Selection rows) override {
    for (size_t i = 0; i < rows.size; ++i) rows_[i] = rows_[rows[i]];
    rows_.resize(rows.size);
    is_decoded_.assign(columns_.size(), false);
  }

 private:
  template <typename Work>
  static std::invoke_result_t<Work> NamingOutput(Work work) {
    return NamingFile("read", "what the TRANSFORM command printed", work);
  }

  const FileFormat format_;
  const std::unique_ptr<SplitReader> reader_;
  std::vector<Column> columns_;
  std::vector<bool> is_decoded_;
  std::vector<uint32_t> rows_;
};

class ScriptSource final : public RowSource {
 public:
  ScriptSource(PlanPtr plan, const Execution& execution)
      : plan_(std::move(plan)), execution_(execution) {}

  size_t PartCount() const override { return 1; }
  std::unique_ptr<RowCursor> OpenCursor(std::vector<ColumnBound>) const override {
    return std::make_unique<ScriptCursor>(*plan_, execution_);
  }
  // Nothing tells how much a command will print. Taking it for large keeps it out of hash tables.
  RowEstimate EstimateRows(bool) const override {
    constexpr uint64_t kGuess = 10'000'000;
    return {kGuess, kGuess};
  }

 private:
  PlanPtr plan_;
  const Execution& execution_;
};

}  // namespace

std::unique_ptr<RowSource> MakeScriptSource(PlanPtr transform, const Execution& execution) {
  return std::make_unique<ScriptSource>(std::move(transform), execution);
}

}  // namespace skep
