#include "Probe/ReproducerVerdict.h"

#include "Probe/Evidence.h"
#include "Probe/SanitizerReport.h"
#include "Probe/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace culint::probe {
namespace {

/// Whether \p Reported, a path in the sanitizer's report, can only be \p File
/// among \p Files. Either may lack folders that the other starts with.
bool isSameFile(StringRef Reported, StringRef File, const Sources &Files) {
  SmallString<256> Path = Reported;
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  auto EndsWith = [](StringRef Long, StringRef Short) {
    return Long.consume_back(Short) && (Long.empty() || Long.ends_with("/"));
  };
  auto Fits = [&](StringRef Own) {
    return EndsWith(Path, Own) || EndsWith(Own, Path);
  };
  // Of `src/a.cu` and `src/src/a.cu`, a whole path names the longer.
  return Fits(File) && llvm::none_of(Files, [&](const auto &Other) {
           return Other.first != File && Fits(Other.first) &&
                  (Other.first.size() > File.size() ||
                   Path.size() < File.size());
         });
}

std::string describe(const SanitizerReport &Report, SanitizerReport::Place At) {
  return formatv("{0}, at {1}:{2}", Report.Title,
                 llvm::sys::path::filename(At.File), At.Line);
}

/// What follows \p Label on each line of \p Runs that starts with it.
std::vector<std::string> linesAfter(StringRef Label,
                                    ArrayRef<Completion> Runs) {
  std::vector<std::string> All;
  for (const Completion &Run : Runs)
    for (StringRef Line : llvm::split(Run.Output, '\n'))
      if (Line.consume_front(Label))
        All.push_back(asEvidence(Line));
  return All;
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
    return isSameFile(At.File, File, Files) &&
           llvm::to_integer(Number, Line, 10) &&
           std::abs(Line - At.Line) <=
               std::abs(LinesIn(Files) - LinesIn(P.Faulty));
  });
}

std::string digestOf(const Completion &Run) {
  return llvm::join(linesAfter("result: ", Run), "");
}

Observation shown(const Twine &Evidence) {
  return {Outcome::Failed, Stage::Run, asEvidence(Evidence.str()),
          /*ShowsFault=*/true};
}

Observation observeRuns(const Pair &P, const Sources &Files,
                        ArrayRef<Completion> Runs) {
  std::optional<Observation> Other;
  for (const Completion &Run : Runs) {
    for (const SanitizerReport &Report : readSanitizerReports(Run.Output)) {
      for (SanitizerReport::Place At : Report.Places)
        if (isOfFinding(P, Files, At))
          return shown(describe(Report, At));
      // A fix need not mend the program's other faults.
      if (!Other && &Files == &P.Faulty)
        Other = {Outcome::Failed, Stage::Run,
                 asEvidence(describe(Report, Report.Places.front()))};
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
  if (std::vector<std::string> Why = linesAfter("no trial: ", Runs);
      !Why.empty())
    return {Outcome::Built, Stage::Run, "no trial: " + Why.front()};

  Observation Seen{Outcome::Passed, Stage::Run};
  for (StringRef Line : llvm::split(Runs.back().Output, '\n'))
    if (!Line.trim().empty() && !Line.starts_with("=========") &&
        !Line.starts_with("result: ") && !Line.starts_with("reached: "))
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

} // namespace

Observation observeReproducer(const Pair &P, const Sources &Files,
                              ArrayRef<Completion> Runs) {
  Observation Seen = observeRuns(P, Files, Runs);
  Seen.Reached = linesAfter("reached: ", Runs);
  return Seen;
}

std::pair<Verdict, std::string>
decideOnReproducer(const Pair &P, Observation &Faulty, Observation &Fixed) {
  bool ComparesSides = P.Reproduces->Compares == Expectation::Comparison::Sides;
  if (ComparesSides && Faulty.Did == Outcome::Passed &&
      Fixed.Did == Outcome::Passed && !Faulty.Digest.empty() &&
      !Fixed.Digest.empty() && Faulty.Digest != Fixed.Digest)
    Faulty = shown("its result differs from that of the fixed side");
  // Code that refuses these inputs may be mended, but has not been seen to be.
  auto Missed =
      llvm::find_if(llvm::reverse(Faulty.Reached), [&](StringRef Each) {
        return !llvm::is_contained(Fixed.Reached, Each);
      });
  if (Fixed.Did == Outcome::Passed && Missed != Faulty.Reached.rend())
    Fixed = {Outcome::Built, Stage::Run,
             "the fixed side of " + P.Name + " ends before it comes to " +
                 *Missed +
                 (Fixed.Evidence.empty() ? "" : ", with: " + Fixed.Evidence)};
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

} // namespace culint::probe
