#include "Options.h"

#include "Probe/Findings.h"
#include "Probe/Manual.h"
#include "Probe/Record.h"
#include "Probe/Reproducer.h"
#include "Probe/Table.h"
#include "Probe/Wording.h"
#include "Support/Files.h"
#include "Support/Text.h"

namespace culint::probe {
namespace {

constexpr int CouldNotProbe = 2;

int exitStatus(const Results &Seen) {
  Verdict Worst = Verdict::Confirmed;
  for (const PairResult &R : Seen.Pairs)
    Worst = std::max(Worst, R.Is);
  switch (Worst) {
  case Verdict::Confirmed:
    return 0;
  case Verdict::NotReproduced:
    return 1;
  case Verdict::FailedDifferently:
    return 3;
  case Verdict::FixFailed:
    return 4;
  case Verdict::Skipped:
    return 5;
  case Verdict::FaultConfirmed:
    return 6;
  }
  llvm_unreachable("every verdict has a status");
}

void remark(const Twine &Message) {
  llvm::errs() << "culint-probe: " + printable(Message.str()) + "\n";
}

/// One line on a terminal, which each call rewrites and the last removes.
void showProgress(size_t Done, size_t Total, StringRef Pair) {
  llvm::errs() << "\r\033[K";
  if (Done < Total)
    llvm::errs() << formatv("[{0}/{1}] {2}\r", Done, Total, printable(Pair));
}

void report(Format As, const Results &Seen,
            const std::optional<FindingsLog> &Log) {
  if (As == Format::Json) {
    writeJson(llvm::outs(), Seen, Log ? Log->findings() : llvm::json::Array());
  } else if (As == Format::Sarif && Log) {
    Log->writeSarif(llvm::outs());
  } else if (!Seen.Pairs.empty()) {
    writeTable(llvm::outs(), Seen);
    if (Log)
      Log->writeText(llvm::outs());
  }
  llvm::outs().flush();
}

Expected<int> runPairs(const Request &R, ArrayRef<Pair> Pairs, StringRef Probes,
                       std::optional<FindingsLog> &Log) {
  RunOptions Options = R.Options;
  if (llvm::errs().has_colors())
    Options.OnProgress = showProgress;
  Expected<Results> Seen = R.Prebuilt.empty()
                               ? buildAndRun(Pairs, Options)
                               : runKept(Pairs, R.Prebuilt, Options);
  if (!Seen)
    return Seen.takeError();
  if (Log)
    Log->attach(*Seen, Pairs);
  report(R.ReportFormat, *Seen, Log);
  remark(tally(*Seen));
  if (Log && !Seen->AreReproducers)
    remark(WhatProbesShow);
  if (R.Records) {
    Expected<std::string> Path = record(*Seen, Probes);
    if (!Path)
      return Path.takeError();
    remark("recorded in " + displayPath(*Path));
  }
  return exitStatus(*Seen);
}

Error showWithoutRunning(const Request &R, ArrayRef<Pair> Pairs,
                         StringRef Probes) {
  if (R.Does == Action::WriteSources)
    return writeSources(Pairs, R.SourcesFolder);
  Expected<std::vector<Results>> Recorded = readRecorded(Probes);
  if (!Recorded)
    return Recorded.takeError();
  if (R.Does == Action::Explain)
    writeExplanation(llvm::outs(), Pairs, *Recorded);
  else
    writeRecordedTables(llvm::outs(), Pairs, *Recorded);
  return Error::success();
}

Expected<int> runReproducers(const Request &R) {
  Expected<std::vector<Pair>> All =
      loadReproducers(R.Reproducers, R.Names, R.Project);
  if (!All)
    return All.takeError();
  if (R.Does == Action::WriteSources) {
    if (Error E = writeSources(*All, R.SourcesFolder))
      return E;
    return 0;
  }
  std::optional<FindingsLog> Log;
  if (!R.Findings.empty() || R.ReportFormat == Format::Sarif)
    if (Error E = FindingsLog::read(R.Findings.empty() ? R.Reproducers + "/" +
                                                             FindingsFile.str()
                                                       : R.Findings)
                      .moveInto(Log.emplace()))
      return E;
  return runPairs(R, *All, "", Log);
}

Expected<int> run(ArrayRef<const char *> Arguments) {
  if (help::answerQuery(llvm::outs(), Arguments.drop_front(),
                        describeInterface))
    return 0;
  Expected<Request> R = parseArguments(Arguments);
  if (!R)
    return R.takeError();
  if (!R->Reproducers.empty())
    return runReproducers(*R);
  std::optional<FindingsLog> Log;
  if (!R->Findings.empty()) {
    if (Error E = FindingsLog::read(R->Findings).moveInto(Log.emplace()))
      return E;
    R->Names = Log->pairNames();
    if (R->Names.empty()) {
      report(R->ReportFormat, {}, Log);
      remark("no findings, so nothing to probe");
      return 0;
    }
  } else if (R->Names.empty() && !R->Prebuilt.empty()) {
    Expected<Results> Kept = readKept(R->Prebuilt);
    if (!Kept)
      return Kept.takeError();
    for (const PairResult &Built : Kept->Pairs)
      R->Names.push_back(Built.Name);
  }

  Expected<std::string> Probes = findProbes(R->Probes);
  if (!Probes)
    return Probes.takeError();
  Expected<std::vector<Pair>> Pairs = loadPairs(*Probes, R->Names);
  if (!Pairs)
    return Pairs.takeError();
  if (R->Does == Action::Run)
    return runPairs(*R, *Pairs, *Probes, Log);
  if (Error E = showWithoutRunning(*R, *Pairs, *Probes))
    return E;
  return 0;
}

int fail(Error E) {
  remark("error: " + toString(std::move(E)));
  return CouldNotProbe;
}

} // namespace
} // namespace culint::probe

int main(int Argc, const char **Argv) {
  using namespace culint;
  Expected<int> Result = probe::run(ArrayRef(Argv, Argc));
  int Status = Result ? *Result : probe::fail(Result.takeError());
  if (Error E = flushStandardOutput())
    Status = probe::fail(std::move(E));
  return Status;
}
