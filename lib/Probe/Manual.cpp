#include "Probe/Manual.h"

#include "Probe/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint::probe {
namespace {

constexpr size_t LineWidth = 80;

void writeWrapped(raw_ostream &OS, StringRef Text) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  size_t Column = 0;
  for (StringRef Word : Words) {
    if (Column != 0) {
      bool Fits = Column + 1 + Word.size() <= LineWidth;
      OS << (Fits ? ' ' : '\n');
      Column = Fits ? Column + 1 : 0;
    }
    OS << Word;
    Column += Word.size();
  }
  OS << '\n';
}

/// As describe(), with what the program said as code. The linker opens a quote
/// with a backtick.
std::string inMarkdown(const Observation &Seen) {
  if (Seen.Did != Outcome::Failed)
    return describe(Seen);
  std::string Said = printable(Seen.Evidence);
  llvm::replace(Said, '`', '\'');
  return formatv("fails {0}: `{1}`", describe(Seen.At), Said);
}

std::string inCell(const Observation &Seen) {
  return llvm::join(llvm::split(inMarkdown(Seen), '|'), "\\|");
}

void writeOutcomes(raw_ostream &OS, const Pair &P, ArrayRef<Results> Recorded) {
  bool Any = false;
  for (const Results &Machine : Recorded) {
    const PairResult *R = Machine.find(P.Name);
    if (!R)
      continue;
    Any = true;
    bool IsStale = R->Hash != P.Hash;
    OS << formatv("- {0}, {1}: **{2}**\n", printable(describe(Machine.On)),
                  printable(R->Date), IsStale ? "stale" : describe(R->Is));
    if (IsStale) {
      OS << "  - The pair has changed since it was run.\n";
      continue;
    }
    OS << "  - The faulty side " << inMarkdown(R->Faulty) << '\n'
       << "  - The fixed side " << inMarkdown(R->Fixed) << '\n';
    if (R->Is == Verdict::NotReproduced)
      OS << "  - Likely reason: " << printable(R->Reason) << '\n';
  }
  if (!Any)
    OS << "No result is recorded. The faulty side should fail "
       << describe(P.FailsAt) << ".\n";
}

/// Leaves out what `diff -r` adds to each file's header: its own command line,
/// and the times in the two lines after that.
void writeDiff(raw_ostream &OS, StringRef Diff) {
  OS << "\n```diff\n";
  for (unsigned HeaderLines = 0; !Diff.empty();) {
    StringRef Line;
    std::tie(Line, Diff) = Diff.split('\n');
    if (Line.starts_with("diff ")) {
      HeaderLines = 2;
    } else if (HeaderLines != 0) {
      --HeaderLines;
      OS << Line.split('\t').first << '\n';
    } else {
      OS << Line << '\n';
    }
  }
  OS << "```\n\n";
}

} // namespace

void writeExplanation(raw_ostream &OS, ArrayRef<Pair> Pairs,
                      ArrayRef<Results> Recorded) {
  OS << ExplanationHeading << '\n';
  writeWrapped(OS, "Each probe is a small program with the fault, and the same "
                   "program with the fix. Their sources are in "
                   "`runtime_probes/`, and `culint-probe` runs them on your "
                   "GPU.");
  for (const Pair &P : Pairs) {
    OS << "\n### " << P.Name << "\n\n";
    writeWrapped(OS, P.Fault);
    OS << '\n';
    writeWrapped(OS, P.Fix);
    writeDiff(OS, P.Diff);
    writeOutcomes(OS, P, Recorded);
  }
}

void writeRecordedTables(raw_ostream &OS, ArrayRef<Pair> Pairs,
                         ArrayRef<Results> Recorded) {
  OS << "## Recorded results\n";
  if (Recorded.empty())
    OS << "\nNo result is recorded.\n";
  for (const Results &Machine : Recorded) {
    OS << "\n### " << printable(describe(Machine.On))
       << "\n\nHost compiler: " << printable(Machine.On.Tools.Host) << ".\n\n"
       << "| Pair | Verdict | Faulty side | Fixed side |\n|---|---|---|---|\n";
    for (const Pair &P : Pairs) {
      OS << "| `" << P.Name << "` | ";
      const PairResult *R = Machine.find(P.Name);
      if (R && R->Hash == P.Hash)
        OS << formatv("{0} | {1} | {2} |\n", describe(R->Is), inCell(R->Faulty),
                      inCell(R->Fixed));
      else
        OS << (R ? "stale" : "not recorded") << " | | |\n";
    }
  }
}

} // namespace culint::probe
