#include "Probe/Judge.h"

#include "Probe/Evidence.h"
#include "Probe/ReproducerVerdict.h"
#include "Probe/Wording.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::probe {
namespace {

constexpr StringLiteral LoadFailure =
    "^cannot load: |error while loading shared libraries|symbol lookup error";

/// What most likely names the cause among a compiler's or linker's lines.
constexpr StringLiteral BuildFailure =
    "[Uu]ndefined (reference|symbol)|^.*(error|fatal)";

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

} // namespace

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
