#include "Commands.h"

#include "Probe/Manual.h"
#include "Probe/Record.h"
#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Support/Error.h"

#include "llvm/Support/Format.h"

namespace culint {
namespace {

/// The page's own last section tells what was so when culint was built. With
/// the probes at hand it is made anew, for results that were recorded or went
/// stale since.
Error writePage(raw_ostream &OS, const Rule &R) {
  StringRef Page = rulePage(R);
  std::optional<std::string> Probes =
      llvm::expectedToOptional(probe::findProbes(""));
  if (!Probes) {
    OS << Page.rtrim() << '\n';
    return Error::success();
  }
  OS << Page.split(probe::ExplanationHeading).first.rtrim() << "\n\n";
  Expected<std::vector<probe::Pair>> Pairs =
      probe::loadPairs(*Probes, R.Id.str());
  if (!Pairs)
    return Pairs.takeError();
  Expected<std::vector<probe::Results>> Recorded = probe::readRecorded(*Probes);
  if (!Recorded)
    return Recorded.takeError();
  writeExplanation(OS, *Pairs, *Recorded);
  return Error::success();
}

} // namespace

Expected<ExitStatus> runRuleList(ArrayRef<const char *> Arguments) {
  if (!Arguments.empty())
    return makeError("'rules' takes no arguments; for one rule, use "
                     "'culint explain RULE'");
  size_t Width = 0;
  for (const Rule *R : allRules())
    Width = std::max(Width, R->Id.size());
  for (const Rule *R : allRules())
    llvm::outs() << llvm::left_justify(R->Id, Width)
                 << formatv("  {0,-7}  {1}{2}\n", levelName(R->Severity),
                            R->Summary, R->OnByDefault ? "" : " (opt-in)");
  return ExitStatus::Clean;
}

Expected<ExitStatus> runExplain(ArrayRef<const char *> Arguments) {
  if (Arguments.size() != 1)
    return makeError(
        "'explain' takes one rule's name; 'culint rules' lists them");
  Expected<const Rule *> R = findRule(Arguments[0]);
  if (!R)
    return R.takeError();
  if (Error E = writePage(llvm::outs(), **R))
    return E;
  return ExitStatus::Clean;
}

} // namespace culint
