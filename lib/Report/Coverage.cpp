// How much of a quiet run is proof, and what would make it more.

#include "Report/Report.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

struct ReasonText {
  /// As JSON and SARIF name it.
  StringLiteral Id;
  /// Without a subject, and with one as {0}.
  StringLiteral Plain, WithSubject;
  StringLiteral Advice;
};

/// In the order of Reason.
constexpr ReasonText Reasons[] = {
    {"unseen-code", "a value comes from code that culint does not see",
     "a value comes from '{0}', whose code culint does not see",
     "add its source to the build; if it allocates or launches, name it under "
     "'allocators' or 'launch-wrappers' in the settings"},
    {"unknown-callee", "the target of a call or a launch is not known",
     "the target of '{0}' is not known",
     "check the whole program, so that culint sees where the pointer or the "
     "object is made"},
    {"caller", "a value comes from outside the build",
     "a value comes from whatever calls '{0}', outside the build",
     "add a program or a test that calls it to the build"},
    {"no-context", "a function is analysed without its callers",
     "'{0}' is analysed without its callers",
     "nothing that culint could follow calls or launches it; add a program "
     "that does to the build"},
    {"budget", "a budget of the analysis is spent",
     "'{0}' has spent its budget, and is analysed without its callers",
     "see 'Budgets' in the limits of the manual"},
    {"recursion", "a recursion is followed only once",
     "the recursion of '{0}' is followed only once",
     "a loop in its place would be followed"},
    {"loop", "a loop changes a value by no fixed step",
     "a loop changes '{0}' by no fixed step",
     "compute it from the loop's counter, or test its range before it is used"},
    {"element", "a value is one of several elements that differ",
     "a value is one of the elements of '{0}', which differ",
     "test its range before it is used"},
    {"global", "other code may have set a global variable",
     "other code may have set the global variable '{0}'",
     "make it const, or pass its value as an argument"},
    {"other-thread", "another thread may have written a value",
     "another thread may have written '{0}'",
     "test its range before it is used"},
    {"data", "a value is part of the program's data",
     "a value is part of the data in '{0}'",
     "test its range before it is used"},
    {"uninitialised", "a value is read before culint has seen it set",
     "'{0}' is read before culint has seen it set",
     "initialise it where it is declared"},
    {"arithmetic", "a value comes of arithmetic that is not modelled",
     "'{0}' comes of arithmetic that is not modelled",
     "test its range before it is used"},
    {"branch",
     "a value is right on some paths, and the paths cannot be told apart",
     "'{0}' is right on some paths, and the paths cannot be told apart",
     "keep each kind of memory in a variable of its own"},
    {"large-input", "only inputs other than the program's own would fail",
     "only other values of '{0}' than the program's own would fail",
     "test the size against its limit before it is used"},
    {"undecided", "neither a proof nor an input that fails was found",
     "neither a proof nor an input that fails was found for '{0}'",
     "test the value before it is used"},
    {"replay-failed",
     "an input was found, but its replay did not come to the fault",
     "an input was found, but its replay did not come to the fault in '{0}'",
     "look at the place yourself: it may well be a fault"}};
static_assert(std::size(Reasons) ==
              llvm::to_underlying(Reason::ReplayFailed) + 1);

const ReasonText &textOf(const Cause &Why) {
  return Reasons[llvm::to_underlying(Why.Is)];
}

/// Rounded down, so that 100% means all.
size_t percent(size_t Part, size_t All) { return 100 * Part / All; }

} // namespace

StringRef idOf(Reason Why) { return textOf({Why}).Id; }

StringRef adviceOn(const Cause &Why) { return textOf(Why).Advice; }

std::string describe(const Cause &Why) {
  auto [Before, After] = textOf(Why).WithSubject.split("{0}");
  return Why.Subject ? (Before + Why.Subject.str() + After).str()
                     : textOf(Why).Plain.str();
}

std::string summarise(const CoverageCount &Covered) {
  std::vector<std::string> Parts;
  if (size_t All = Covered.Launches; All != 0)
    Parts.push_back(formatv("{0} of {1} launch{2} checked",
                            Covered.CheckedLaunches, All,
                            All == 1 ? "" : "es"));
  if (size_t All = Covered.Checks.total(); All != 0)
    Parts.push_back(
        formatv("of {0}, {1}% shown safe and {2}% unknown",
                countOf(All, "check"), percent(Covered.Checks.Safe, All),
                llvm::divideCeil(100 * Covered.Checks.Unknown, All)));
  return llvm::join(Parts, "; ");
}

void writeCoverage(raw_ostream &OS, const CoverageCount &Covered) {
  constexpr size_t MaxGaps = 20;
  OS << "culint: coverage\n     safe  unknown   faulty\n";
  for (const auto &[Rule, Checks] : Covered.Rules)
    OS << formatv("{0,9}{1,9}{2,9}  {3}\n", Checks.Safe, Checks.Unknown,
                  Checks.Faulty, Rule.str());
  if (!Covered.Gaps.empty())
    OS << "culint: why checks stay unknown\n";
  for (const auto &[Why, Count] : ArrayRef(Covered.Gaps).take_front(MaxGaps))
    OS << formatv("{0,9}  {1}\n           at {2}\n           help: {3}\n",
                  Count, printable(describe(Why)),
                  printable(describe(Why.Where)), adviceOn(Why));
  if (Covered.Gaps.size() > MaxGaps)
    OS << formatv("           and {0}, which --format json lists\n",
                  countOf(Covered.Gaps.size() - MaxGaps, "rarer reason"));
}

llvm::json::Object countsOf(const CoverageCount &Covered) {
  return llvm::json::Object{{"launches", Covered.Launches},
                            {"checkedLaunches", Covered.CheckedLaunches},
                            {"safe", Covered.Checks.Safe},
                            {"unknown", Covered.Checks.Unknown},
                            {"faulty", Covered.Checks.Faulty}};
}

} // namespace culint
