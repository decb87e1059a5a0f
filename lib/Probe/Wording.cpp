#include "Probe/Wording.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::probe {

StringRef describe(Stage At) {
  static constexpr decltype(StageNames) Phrases = {
      "at compile time", "at device link", "at link time", "at load time",
      "at run time"};
  return Phrases[llvm::to_underlying(At)];
}

StringRef describe(Verdict V) {
  static constexpr decltype(VerdictNames) Phrases = {
      "confirmed",           "fault confirmed",       "skipped",
      "not reproduced here", "failed in another way", "the fix failed"};
  return Phrases[llvm::to_underlying(V)];
}

std::string describe(const Observation &Seen) {
  if (Seen.Did == Outcome::Failed)
    return formatv("fails {0}: {1}", describe(Seen.At), Seen.Evidence);
  return Seen.Did == Outcome::Passed   ? "passes"
         : Seen.Did == Outcome::Absent ? "none"
                                       : "builds";
}

std::string describe(const Gpu &Device) {
  return Device.Name + ", driver " + Device.Driver;
}

std::string describe(const Compilers &Tools) {
  std::string Text = "CUDA " + Tools.Cuda;
  for (const std::string &Part : {Tools.Arch, llvm::join(Tools.Flags, " ")})
    if (!Part.empty())
      Text += ", " + Part;
  return Text;
}

std::string describe(const Setup &On) {
  return (On.Device ? describe(*On.Device) : "no GPU") + ", " +
         describe(On.Tools);
}

std::string describeForFinding(const PairResult &R, const Results &Seen) {
  std::string Text =
      formatv("{0} ({1}): {2} {3}", describe(R.Is), describe(Seen.On),
              Seen.AreReproducers ? "its reproducer"
                                  : "a test program with this pattern",
              describe(R.Faulty));
  if (R.Fixed.Did != Outcome::Absent)
    Text += "; with the fix it " + describe(R.Fixed);
  if (R.Is != Verdict::Confirmed && R.Is != Verdict::FixFailed)
    Text += "; " + R.Reason;
  return Text;
}

std::string tally(const Results &Seen) {
  std::map<Verdict, size_t> Counts;
  for (const PairResult &R : Seen.Pairs)
    ++Counts[R.Is];
  std::string Text =
      countOf(Seen.Pairs.size(), Seen.AreReproducers ? "reproducer" : "pair");
  StringRef Separator = ": ";
  for (auto [V, Count] : Counts)
    Text += formatv("{0}{1} {2}", std::exchange(Separator, ", "), Count,
                    describe(V));
  return Text;
}

} // namespace culint::probe
