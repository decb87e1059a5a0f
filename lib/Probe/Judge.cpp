#include "Probe/Judge.h"

#include "Probe/SanitizerReport.h"
#include "Probe/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace culint::probe {
namespace {

constexpr size_t MaxEvidence = 300;

constexpr StringLiteral LoadFailure =
    "^cannot load: |error while loading shared libraries|symbol lookup error";

/// What says that this machine cannot run the program, whatever is in it.
constexpr StringLiteral MachineFailure =
    "cudaError(NoDevice|InsufficientDriver|CallRequiresNewerDriver|"
    "NoKernelImageForDevice|UnsupportedPtxVersion|DevicesUnavailable|"
    "MemoryAllocation|StubLibrary|SystemNotReady|SystemDriverMismatch|"
    "CompatNotSupportedOnDevice)|libcudart.*cannot open|version .GLIBC.*not "
    "found";

/// What most likely names the cause among a compiler's or linker's lines.
constexpr StringLiteral BuildFailure =
    "[Uu]ndefined (reference|symbol)|^.*(error|fatal)";

std::string asEvidence(StringRef Line) {
  return printable(Line.trim().take_front(MaxEvidence));
}

/// The first line with a match, from the match on: what comes before is mostly
/// the names of temporary files.
std::optional<std::string> findLine(StringRef Output, StringRef Pattern) {
  llvm::Regex Wanted(Pattern);
  SmallVector<StringRef> Groups;
  for (StringRef Line : llvm::split(Output, '\n'))
    if (Wanted.match(Line, &Groups))
      return asEvidence(Line.drop_front(Groups[0].data() - Line.data()));
  return std::nullopt;
}

std::string lastLine(StringRef Output) {
  Output = Output.rtrim();
  return asEvidence(Output.substr(Output.rfind('\n') + 1));
}

/// The stated failure if it is there, or else the likeliest cause.
std::string evidenceOfFailure(const Pair &P, const Completion &Ended,
                              StringRef Likely) {
  if (Ended.TimedOut)
    return Ended.Failure;
  if (auto Line = P.Reproduces
                      ? std::nullopt
                      : findLine(Ended.Output + "\n" + Ended.Failure, P.Shows))
    return *Line;
  if (auto Line = findLine(Ended.Output, Likely))
    return *Line;
  std::string Last = lastLine(Ended.Output);
  return Last.empty() ? Ended.Failure : Last + " (" + Ended.Failure + ")";
}

Stage stageOf(const Command &Step, StringRef Output) {
  for (StringRef Each : {"-c", "-dc", "-ptx", "-fatbin"})
    if (llvm::is_contained(Step.Arguments, Each))
      return Stage::Compile;
  // A link that nvcc drives begins with a device link.
  if (llvm::is_contained(Step.Arguments, "-dlink") ||
      findLine(Output, "^nvlink (error|fatal)"))
    return Stage::DeviceLink;
  return Stage::Link;
}

bool predatesFault(const Pair &P, const Compilers &Tools) {
  unsigned Major = 0;
  return !StringRef(Tools.Cuda).consumeInteger(10, Major) &&
         Major < P.NeedsCuda;
}

std::string whyNotReproduced(const Pair &P, const Setup &On) {
  if (predatesFault(P, On.Tools))
    return formatv("this is a fault only from CUDA {0}", P.NeedsCuda);
  if (P.PassesWithPageableAccess && On.Device && On.Device->PageableAccess)
    return "this GPU can read pageable host memory (HMM or ATS), which others "
           "cannot";
  if (!On.Tools.Flags.empty())
    return "the flags '" + llvm::join(On.Tools.Flags, " ") +
           "' may hide the fault or mend it";
  return P.FailsAt == Stage::Run
             ? "the behaviour is undefined, and may happen to be right with "
               "this GPU and toolkit"
             : "this toolkit or host compiler accepts what others refuse";
}

std::pair<Verdict, std::string> decide(const Pair &P, const Setup &On,
                                       const Observation &Faulty,
                                       const Observation &Fixed) {
  bool FaultIsAbsent =
      Faulty.Did == Outcome::Passed ||
      (Faulty.Did == Outcome::Built && P.FailsAt < Stage::Load);
  // A toolkit from before the fault may lack the flags that either side uses.
  if (predatesFault(P, On.Tools) &&
      (FaultIsAbsent ||
       (Faulty.Did == Outcome::Failed && Faulty.At < P.FailsAt)))
    return {Verdict::NotReproduced, whyNotReproduced(P, On)};
  if (Fixed.Did == Outcome::Failed)
    return {Verdict::FixFailed, "the fixed side " + describe(Fixed)};
  if (FaultIsAbsent)
    return {Verdict::NotReproduced, whyNotReproduced(P, On)};
  if (Faulty.Did == Outcome::Built)
    return {Verdict::Skipped, Faulty.Evidence};
  if (Faulty.At != P.FailsAt || !findLine(Faulty.Evidence, P.Shows))
    return {Verdict::FailedDifferently,
            formatv("the faulty side should fail {0} with /{1}/",
                    describe(P.FailsAt), P.Shows)};
  if (Fixed.Did == Outcome::Built)
    return {Verdict::FaultConfirmed, Fixed.Evidence};
  return {Verdict::Confirmed, ""};
}

/// Whether \p At is one of the finding's lines in the side that has \p Files. A
/// fix may move a line as far as its file grows or shrinks.
bool isOfFinding(const Pair &P, const Sources &Files,
                 SanitizerReport::Place At) {
  return llvm::any_of(P.Reproduces->Lines, [&](StringRef Each) {
    auto [File, Number] = Each.rsplit(':');
    auto LinesIn = [File = File.str()](const Sources &Side) {
      auto Text = Side.find(File);
      return Text == Side.end() ? 0 : llvm::count(Text->second, '\n');
    };
    int64_t Line = 0;
    return llvm::sys::path::filename(File) == At.File &&
           llvm::to_integer(Number, Line, 10) &&
           std::abs(Line - At.Line) <=
               std::abs(LinesIn(Files) - LinesIn(P.Faulty));
  });
}

std::string digestOf(const Completion &Run) {
  std::string All;
  for (StringRef Line : llvm::split(Run.Output, '\n'))
    if (Line.consume_front("result: "))
      All += Line;
  return All;
}

Observation shown(const Twine &Evidence) {
  return {Outcome::Failed, Stage::Run, asEvidence(Evidence.str()),
          /*ShowsFault=*/true};
}

std::pair<Verdict, std::string> decideOnReproducer(const Pair &P,
                                                   Observation &Faulty,
                                                   const Observation &Fixed) {
  bool ComparesSides = P.Reproduces->Compares == Expectation::Comparison::Sides;
  if (ComparesSides && Faulty.Did == Outcome::Passed &&
      Fixed.Did == Outcome::Passed && !Faulty.Digest.empty() &&
      !Fixed.Digest.empty() && Faulty.Digest != Fixed.Digest)
    Faulty = shown("its result differs from that of the fixed side");
  if (Faulty.Did == Outcome::Failed && !Faulty.ShowsFault)
    return {Verdict::FailedDifferently,
            Faulty.At < Stage::Load
                ? "the faulty side does not build here"
                : "nothing ties this failure to the finding"};
  if (Fixed.Did == Outcome::Failed)
    return {Verdict::FixFailed, "the fixed side " + describe(Fixed)};
  if (Faulty.Did == Outcome::Built)
    return {Verdict::Skipped, Faulty.Evidence};
  if (Faulty.Did == Outcome::Passed)
    return {Verdict::NotReproduced,
            ComparesSides && Fixed.Did == Outcome::Absent
                ? "there is no fixed side to compare its result with; give one "
                  "with --project"
                : "the fault does not show with these inputs" +
                      (Faulty.Evidence.empty()
                           ? ""
                           : "; the run ends with: " + Faulty.Evidence)};
  if (Fixed.Did == Outcome::Built)
    return {Verdict::FaultConfirmed, Fixed.Evidence};
  return {Verdict::Confirmed, ""};
}

} // namespace

Observation observeReproducer(const Pair &P, const Sources &Files,
                              ArrayRef<Completion> Runs) {
  std::optional<Observation> Other;
  for (const Completion &Run : Runs) {
    for (const SanitizerReport &Report : readSanitizerReports(Run.Output)) {
      for (SanitizerReport::Place At : Report.Places)
        if (isOfFinding(P, Files, At))
          return shown(
              formatv("{0}, at {1}:{2}", Report.Title, At.File, At.Line));
      // A fix need not mend the program's other faults.
      if (!Other && &Files == &P.Faulty)
        Other = {Outcome::Failed, Stage::Run,
                 asEvidence(formatv("{0}, at {1}:{2}", Report.Title,
                                    Report.Places.front().File,
                                    Report.Places.front().Line)
                                .str())};
    }
    if (auto Line = findLine(Run.Output, "^shown: .*"))
      return shown(StringRef(*Line).split(' ').second);
    if (auto Cause = findLine(
            Run.Output,
            ("^cannot run: |[Uu]nrecogni[sz]ed option.*|Device not supported|" +
             MachineFailure)
                .str()))
      return {Outcome::Built, Stage::Run,
              StringRef(*Cause).starts_with("cannot run")
                  ? *Cause
                  : "this machine cannot run the program: " + *Cause};
    // A program's own verdict on its result says nothing of this fault.
    if (!Other && (Run.TimedOut || Run.Failure.starts_with("signal")))
      Other = {Outcome::Failed, Stage::Run, Run.Failure};
    if (auto Line =
            Other ? std::nullopt
                  : findLine(Run.Output, "process didn't terminate "
                                         "successfully|^the trial has failed"))
      Other = {Outcome::Failed, Stage::Run, *Line};
  }
  if (Other)
    return *Other;

  Observation Seen{Outcome::Passed, Stage::Run};
  for (StringRef Line : llvm::split(Runs.back().Output, '\n'))
    if (!Line.trim().empty() && !Line.starts_with("=========") &&
        !Line.starts_with("result: "))
      Seen.Evidence = asEvidence(Line);
  std::vector<std::string> Digests;
  llvm::transform(Runs, std::back_inserter(Digests), digestOf);
  bool ComparesRuns = P.Reproduces->Compares == Expectation::Comparison::Runs;
  ArrayRef<std::string> Alike =
      ArrayRef(Digests).drop_back(ComparesRuns).take_back(2);
  if (Alike.size() == 2 && Alike[0] == Alike[1])
    Seen.Digest = Alike[0];
  return ComparesRuns && !Seen.Digest.empty() && !Digests.back().empty() &&
                 Digests.back() != Seen.Digest
             ? shown("its result differs when the earlier work is held back")
             : Seen;
}

Observation observeFailedStep(const Pair &P, const Command &Step,
                              const Completion &Ended) {
  return {Outcome::Failed, stageOf(Step, Ended.Output),
          evidenceOfFailure(P, Ended, BuildFailure)};
}

Observation observeRun(const Pair &P, const Completion &Ended) {
  if (Ended.succeeded())
    return {Outcome::Passed, Stage::Run, lastLine(Ended.Output)};
  if (auto Cause = findLine(Ended.Output, MachineFailure);
      Cause && !findLine(Ended.Output, P.Shows))
    return {Outcome::Built, Stage::Run,
            "this machine cannot run the program: " + *Cause};
  return {Outcome::Failed,
          findLine(Ended.Output, LoadFailure) ? Stage::Load : Stage::Run,
          evidenceOfFailure(P, Ended, "^(wrong value|cudaError|cannot load)")};
}

void judge(const Pair &P, const Setup &On, PairResult &R) {
  std::tie(R.Is, R.Reason) = P.Reproduces
                                 ? decideOnReproducer(P, R.Faulty, R.Fixed)
                                 : decide(P, On, R.Faulty, R.Fixed);
}

} // namespace culint::probe
