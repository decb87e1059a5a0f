#include "Probe/Table.h"

#include "Probe/Wording.h"
#include "Support/Text.h"

#include "llvm/Support/Format.h"

namespace culint::probe {
namespace {

using Row = std::array<std::string, 4>;

void writeRows(raw_ostream &OS, ArrayRef<Row> Rows) {
  std::array<size_t, std::tuple_size_v<Row> - 1> Widths = {};
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : llvm::zip_first(Widths, Cells))
      Width = std::max(Width, Cell.size());
  for (const Row &Cells : Rows) {
    for (auto [Width, Cell] : llvm::zip_first(Widths, Cells))
      OS << llvm::left_justify(Cell, Width + 2);
    OS << printable(Cells.back()) << '\n';
  }
}

/// What keeps a program from running is the same for most pairs, and is said
/// once.
void writeReasons(raw_ostream &OS, ArrayRef<PairResult> Pairs) {
  std::vector<std::string> Lines;
  for (const PairResult &R : Pairs) {
    bool NotRun = R.Is == Verdict::Skipped || R.Is == Verdict::FaultConfirmed;
    std::string Line = (NotRun ? "not run" : R.Name) + ": " + R.Reason;
    if (R.Is != Verdict::Confirmed && !llvm::is_contained(Lines, Line))
      Lines.push_back(std::move(Line));
  }
  if (!Lines.empty())
    OS << '\n';
  for (StringRef Line : Lines)
    OS << printable(Line) << '\n';
}

} // namespace

void writeTable(raw_ostream &OS, const Results &Seen) {
  const auto &[Device, Tools] = Seen.On;
  OS << "GPU:      " << (Device ? printable(describe(*Device)) : "none")
     << "\nToolkit:  " << printable(describe(Tools))
     << "\nHost:     " << printable(Tools.Host) << "\n\n";

  std::vector<Row> Rows = {{Seen.AreReproducers ? "REPRODUCER" : "PAIR",
                            "VERDICT", "FIXED SIDE", "FAULTY SIDE"}};
  for (const PairResult &R : Seen.Pairs)
    Rows.push_back(
        {printable(R.Name), describe(R.Is).str(),
         R.Fixed.Did == Outcome::Failed ? "fails" : describe(R.Fixed),
         describe(R.Faulty)});
  writeRows(OS, Rows);
  writeReasons(OS, Seen.Pairs);
}

} // namespace culint::probe
