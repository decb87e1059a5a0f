#include "Server/ProbeRuns.h"

#include "Probe/Findings.h"
#include "Probe/Runner.h"
#include "Probe/Wording.h"

namespace culint::server {

static Expected<std::string> runProbe(const std::string &Pair,
                                      const Workspace &Work) {
  probe::RunOptions Options;
  Options.Jobs = Work.Options.Jobs;
  Expected<probe::Results> Seen =
      probe::confirmPatterns(Pair, Work.Input.CudaPath, Options);
  if (!Seen)
    return Seen.takeError();
  return probe::describeForFinding(Seen->Pairs.front(), *Seen);
}

void ProbeRuns::start(const json::Value &Id, const json::Value &Params,
                      const Workspace &Work) {
  const json::Array *Arguments = memberOf(Params, "arguments").getAsArray();
  std::string Pair;
  if (Arguments && Arguments->size() == 1)
    Pair = Arguments->front().getAsString().value_or("");
  if (memberOf(Params, "command") != ProbeCommand ||
      !StringRef(Pair).contains('/'))
    return Link.fail(Id, Failure::InvalidParams,
                     "the only command is '" + ProbeCommand +
                         "', with one argument: RULE/PATTERN");
  Out.tell(MessageType::Info, "building and running the probe " + Pair);
  Runs.push_back({Id, Pair, ProcessLink::start([&](ProcessLink &Parent) {
                    Expected<std::string> Said = runProbe(Pair, Work);
                    Parent.send(Said ? "+" + *Said
                                     : "-" + toString(Said.takeError()));
                  })});
}

bool ProbeRuns::finish(ProbeRun &Run) {
  std::optional<std::string> Message = Run.Process->receive();
  if (!Message && !Run.Process->hasEnded())
    return false;
  std::string Said = Message ? Message->substr(1) : Run.Process->exitReason();
  if (!Message || Message->front() != '+') {
    Link.fail(Run.Request, Failure::RequestFailed,
              "cannot run the probe: " + Said);
    return true;
  }
  Client.Probed[Run.Pair] = Said;
  Out.tell(MessageType::Info,
           (Run.Pair + ": " + Said + "; " + probe::WhatProbesShow).str());
  Link.reply(Run.Request, textValue(Said));
  return true;
}

void ProbeRuns::wake(Wakeups &When) const {
  for (const ProbeRun &Each : Runs)
    Each.Process->wake(When);
}

} // namespace culint::server
