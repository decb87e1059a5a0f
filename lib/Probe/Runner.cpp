#include "Probe/Runner.h"

#include "Probe/Gpu.h"
#include "Probe/Judge.h"
#include "Probe/Record.h"
#include "Probe/Reproducer.h"
#include "Probe/ReproducerVerdict.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/TemporaryFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"

#include <mutex>

namespace culint::probe {
namespace {

namespace fs = llvm::sys::fs;

/// The second is for a project's own code, with all its templates.
constexpr std::chrono::seconds BuildStepLimit{300}, ProjectStepLimit{1800};
constexpr StringLiteral KeptResults = "/results.json";

struct Side {
  StringLiteral Name;
  Sources Pair::*Files;
  Observation PairResult::*Seen;

  std::string folder(StringRef Root, const Pair &P) const {
    return resolvePath(currentDirectory(), Root + "/" + P.Name + "/" + Name);
  }
};

/// The fix runs first, on a GPU that the fault has not yet troubled.
constexpr Side Sides[] = {{"fixed", &Pair::Fixed, &PairResult::Fixed},
                          {"faulty", &Pair::Faulty, &PairResult::Faulty}};

Error writeText(const Twine &Path, StringRef Text) {
  return writeFile(Path.str(), [&](raw_ostream &OS) { OS << Text; });
}

std::string today() {
  return formatv("{0:%Y-%m-%d}", llvm::sys::toUtcTime(std::time(nullptr)));
}

/// Runs the steps until one fails, and leaves a log of them in \p Folder.
Expected<Observation> buildSide(const Pair &P, const Sources &Files,
                                const std::string &Folder,
                                const Toolchain &Tools, StringRef Scratch) {
  if (Files.empty())
    return Observation{Outcome::Absent};
  auto Script = Files.find(BuildScript.str());
  if (Script == Files.end())
    return makeError(P.Name + ": the fix removes " + BuildScript);
  Observation Seen;
  std::string Log;
  llvm::raw_string_ostream OS(Log);
  for (const Command &Step : splitScript(Script->second, Folder)) {
    Command Actual = Tools.translate(Step);
    Expected<Completion> Ended = execute(
        Actual, P.Reproduces ? ProjectStepLimit : BuildStepLimit, Scratch);
    if (!Ended)
      return Ended.takeError();
    OS << '$';
    for (StringRef Argument : Actual.Arguments)
      llvm::sys::printArg(OS << ' ', Argument, /*Quote=*/false);
    OS << '\n' << Ended->Output;
    if (!Ended->succeeded()) {
      Seen = observeFailedStep(P, Step, *Ended);
      break;
    }
  }
  if (Error E = writeText(Folder + "/build.log", Log))
    return E;
  return Seen;
}

/// One pass over some pairs whose sides lie in one folder.
class Session {
public:
  Session(ArrayRef<Pair> Pairs, const RunOptions &Options)
      : Pairs(Pairs), Options(Options), Total(Pairs.size()) {
    Seen.AreReproducers = !Pairs.empty() && Pairs.front().Reproduces;
    if (Expected<Gpu> Found = findGpu())
      Seen.On.Device = std::move(*Found);
    else
      WhyNoGpu = "no GPU: " + toString(Found.takeError());
  }

  Error build(StringRef Root, StringRef Scratch) {
    Expected<Toolchain> Tools = Toolchain::find(Options.Tools, Seen.On.Device);
    if (!Tools)
      return Tools.takeError();
    Seen.On.Tools = Tools->description();
    if (Error E = writeSources(Pairs, Root))
      return E;

    Total += Pairs.size() * std::size(Sides);
    Seen.Pairs.resize(Pairs.size());
    std::mutex Lock;
    std::string Problem;
    llvm::DefaultThreadPool Pool(llvm::hardware_concurrency(Options.Jobs));
    for (auto [P, R] : llvm::zip_equal(Pairs, Seen.Pairs))
      for (const Side &S : Sides)
        Pool.async([&, &P = P, &R = R] {
          Error E = buildSide(P, P.*S.Files, S.folder(Root, P), *Tools, Scratch)
                        .moveInto(R.*S.Seen);
          std::scoped_lock Guard(Lock);
          // What stops one side stops the others too, so one message will do.
          if (E)
            Problem = toString(std::move(E));
          else
            advance(P);
        });
    Pool.wait();
    return Problem.empty() ? Error::success() : makeError(Problem);
  }

  Error adopt(StringRef Root) {
    Expected<Results> Kept = readKept(Root);
    if (!Kept)
      return Kept.takeError();
    Seen.On.Tools = Kept->On.Tools;
    for (const Pair &P : Pairs) {
      const PairResult *Built = Kept->find(P.Name);
      if (!Built)
        return makeError("'" + P.Name + "' was not built in '" + Root + "'");
      if (Built->Hash != P.Hash)
        return makeError("'" + P.Name +
                         "' has changed since it was built in '" + Root + "'");
      Seen.Pairs.push_back(*Built);
    }
    return Error::success();
  }

  /// One program at a time: a GPU may take only one process, and a fault in
  /// one can disturb another.
  Expected<Results> run(StringRef Root) && {
    if (Options.BuildOnly)
      Seen.On.Device.reset();
    for (auto [P, R] : llvm::zip_equal(Pairs, Seen.Pairs)) {
      for (const Side &S : Sides) {
        Observation &Last = R.*S.Seen;
        if (Last.Did == Outcome::Absent ||
            (Last.Did == Outcome::Failed && Last.At < Stage::Load))
          continue;
        if (Error E = runSide(P, S, Root).moveInto(Last))
          return E;
      }
      R.Name = P.Name;
      R.Hash = P.Hash;
      R.Date = today();
      judge(P, Seen.On, R);
      advance(P);
    }
    return std::move(Seen);
  }

private:
  Expected<Observation> runSide(const Pair &P, const Side &S,
                                StringRef Root) const {
    if (Options.BuildOnly)
      return Observation{.Evidence = "asked only to build"};
    bool FailsBeforeGpu = S.Files == &Pair::Faulty && P.FailsAt == Stage::Load;
    if (!Seen.On.Device && !FailsBeforeGpu)
      return Observation{.Evidence = WhyNoGpu};
    std::string Folder = S.folder(Root, P);
    if (P.Reproduces)
      return runReproducer(P, P.*S.Files, Folder);
    Expected<Completion> Ended = execute(
        {Folder, {Folder + "/" + ProgramName.str()}}, Options.TimeLimit);
    if (!Ended)
      return Ended.takeError();
    return observeRun(P, *Ended);
  }

  Expected<Observation> runReproducer(const Pair &P, const Sources &Files,
                                      const std::string &Folder) const {
    std::vector<Completion> Runs;
    for (Command &Step : splitScript(Files.at(RunScript.str()), Folder)) {
      std::string &Program = Step.Arguments.front();
      if (Program == Sanitizer)
        Program = findSanitizer(Options.Tools.Nvcc);
      if (Program.empty())
        return Observation{.Evidence = "there is no " + Sanitizer.str()};
      if (Error E =
              execute(Step, Options.TimeLimit).moveInto(Runs.emplace_back()))
        return E;
      // Once is enough to trouble the GPU.
      if (Runs.back().TimedOut ||
          observeReproducer(P, Files, Runs.back()).ShowsFault)
        break;
    }
    if (Runs.empty())
      return makeError(P.Name + ": " + RunScript + " has no command");
    return observeReproducer(P, Files, Runs);
  }

  void advance(const Pair &P) {
    if (Options.OnProgress)
      Options.OnProgress(++Done, Total, P.Name);
  }

  ArrayRef<Pair> Pairs;
  const RunOptions &Options;
  InterruptScope Interrupts;
  Results Seen;
  std::string WhyNoGpu;
  size_t Done = 0;
  size_t Total;
};

} // namespace

Error writeSources(ArrayRef<Pair> Pairs, StringRef Folder) {
  // What an earlier build left could pass for this one's, and the files of
  // someone who has been experimenting are not ours to remove.
  if (!listFolder(Folder).empty())
    return makeError("'" + Folder + "' is not empty; name a new folder");
  for (const Pair &P : Pairs)
    if (Error E = writeSides(P, Folder))
      return E;
  return Error::success();
}

Error writeSides(const Pair &P, StringRef Folder) {
  for (const Side &S : Sides) {
    for (const auto &[File, Text] : P.*S.Files) {
      std::string Path = S.folder(Folder, P) + "/" + File;
      if (std::error_code Cause =
              fs::create_directories(llvm::sys::path::parent_path(Path)))
        return makeError("cannot make a folder in '" + Folder +
                         "': " + Cause.message());
      if (Error E = writeText(Path, Text))
        return E;
    }
  }
  return Error::success();
}

Expected<Results> buildAndRun(ArrayRef<Pair> Pairs, const RunOptions &Options) {
  Session S(Pairs, Options);
  llvm::ErrorOr<std::string> Made = createTemporaryFolder("culint-probe");
  if (!Made)
    return makeError("cannot make a temporary folder: " +
                     Made.getError().message());
  const std::string &Scratch = *Made;
  llvm::scope_exit Remove(
      [&] { std::ignore = fs::remove_directories(Scratch); });

  std::string Root = Options.Keep.empty() ? Scratch : Options.Keep;
  if (Error E = S.build(Root, Scratch))
    return E;
  Expected<Results> Seen = std::move(S).run(Root);
  if (Seen && !Options.Keep.empty())
    if (Error E = writeFile(Root + KeptResults.str(),
                            [&](raw_ostream &OS) { writeJson(OS, *Seen); }))
      return E;
  return Seen;
}

Expected<Results> confirmPatterns(ArrayRef<std::string> Names,
                                  StringRef CudaPath, RunOptions Options) {
  Expected<std::string> Probes = findProbes("");
  if (!Probes)
    return Probes.takeError();
  Expected<std::vector<Pair>> Pairs = loadPairs(*Probes, Names);
  if (!Pairs)
    return Pairs.takeError();
  if (!CudaPath.empty())
    Options.Tools.Nvcc = (CudaPath + "/bin/nvcc").str();
  return buildAndRun(*Pairs, Options);
}

Expected<Results> readKept(StringRef Folder) {
  return readResults((Folder + KeptResults).str());
}

Expected<Results> runKept(ArrayRef<Pair> Pairs, StringRef Folder,
                          const RunOptions &Options) {
  Session S(Pairs, Options);
  if (Error E = S.adopt(Folder))
    return E;
  return std::move(S).run(Folder);
}

} // namespace culint::probe
