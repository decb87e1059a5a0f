#include "Server/ProjectCheck.h"

#include "Driver/Draft.h"
#include "Facts/Encoding.h"
#include "Server/ResultEncoding.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include <sys/resource.h>

namespace culint::server {
namespace {

/// The first byte of a message.
enum Kind : char { Parsed, Linked, Finished, Failed };

void checkInStages(ProcessLink &Server, const Project &Plan,
                   CheckOptions Options) {
  // The editor, and the file that is being typed, come first.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
  auto Send = [&](Kind K, const std::string &Bytes) {
    Server.send(static_cast<char>(K) + Bytes);
  };
  // Editors drop a byte-order mark, which would cost the cache's entries.
  for (auto &File : llvm::make_early_inc_range(Options.Overlays))
    if (llvm::expectedToOptional(readTextFile(File.first(), "source")) ==
        File.second)
      Options.Overlays.erase(File.first());
  Options.OnProgress = [&, Sent = size_t(0)](const Progress &Now) mutable {
    if (Now.At == Progress::Stage::Units &&
        std::exchange(Sent, Now.Done) != Now.Done)
      Send(Parsed, encode(UnitsParsed{Now.Done, Now.Total, Now.Subject.str()}));
  };
  CheckOptions First = Options;
  for (const Rule *R : allRules())
    if (!llvm::is_contained(rulesWithoutFlow(), R))
      First.Chosen[R] = false;
  // It may have no rule to run. Any other error comes again.
  if (auto Result = llvm::expectedToOptional(checkProject(Plan, First)))
    Send(Linked, encodeResult(*Result));
  if (Expected<CheckResult> Result = checkProject(Plan, Options))
    Send(Finished, encodeResult(*Result));
  else
    Send(Failed, toString(Result.takeError()));
}

} // namespace

void ProjectCheck::outdate(StringRef ChangedFile) {
  IsDue = IsOutdated = true;
  // Parsing the other units is still of use, and steady typing would never let
  // it end. After a header's change they must all be looked at again.
  bool IsIndexing = !IsIndexed || Reached.Done + 1 < Reached.Total;
  if (!IsIndexing || llvm::none_of(Plan.Units, [&](const Unit &U) {
        return U.Source == ChangedFile;
      }))
    Running.reset();
}

void ProjectCheck::start(StringMap<std::string> Texts) {
  IsDue = IsOutdated = false;
  Reached = {};
  LongFrom = Clock::now() + std::chrono::seconds(IsIndexed ? 2 : 0);
  Running = ProcessLink::start([&](ProcessLink &Server) {
    Options.Overlays = std::move(Texts);
    checkInStages(Server, Plan, Options);
  });
}

Expected<bool> ProjectCheck::advance() {
  bool HasChanged = false;
  while (Running) {
    std::optional<std::string> Message = Running->receive();
    if (!Message && Running->hasEnded())
      return makeError(std::exchange(Running, nullptr)->exitReason());
    if (!Message)
      break;
    auto K = static_cast<Kind>(Message->front());
    StringRef Bytes = StringRef(*Message).drop_front();
    if (K == Parsed) {
      Reached = decode<UnitsParsed>(Bytes).value();
      continue;
    }
    if (K != Linked || IsOutdated)
      Running.reset();
    if (K == Failed)
      return makeError(Bytes);
    IsIndexed = true;
    if (IsOutdated)
      break;
    CheckResult Whole = decodeResult(Bytes);
    Notes = std::move(Whole.Notes);
    Found.takeWhole(std::move(Whole), K == Linked ? rulesWithoutFlow()
                                                  : ArrayRef<const Rule *>());
    HasChanged = true;
  }
  return HasChanged;
}

void ProjectCheck::wake(Wakeups &When) const {
  if (!Running)
    return;
  Running->wake(When);
  if (Clock::now() < LongFrom)
    When.at(LongFrom);
}

std::optional<UnitsParsed> ProjectCheck::progress() const {
  return Running && Clock::now() >= LongFrom ? std::optional(Reached)
                                             : std::nullopt;
}

} // namespace culint::server
