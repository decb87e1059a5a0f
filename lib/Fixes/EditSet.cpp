#include "Fixes/EditSet.h"

#include "Fixes/Lines.h"
#include "Frontend/FileLog.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

bool addsLines(const Edit &E) {
  return E.Begin == E.End && E.Text.ends_with('\n');
}

/// Edits that only touch may well depend on each other, unless they add lines.
bool meet(const Edit &A, const Edit &B) {
  return A.Begin <= B.End && B.Begin <= A.End && !isSameEdit(A, B) &&
         !(addsLines(A) && addsLines(B));
}

} // namespace

bool isSameEdit(const Edit &A, const Edit &B) {
  return A.Begin == B.Begin && A.End == B.End && A.Text == B.Text;
}

bool EditSet::add(const Fix &F) {
  for (const Edit &New : F.Edits)
    if (auto It = Files.find(New.File);
        It != Files.end() &&
        llvm::any_of(It->second, std::bind_front(meet, std::cref(New))))
      return false;
  for (const Edit &New : F.Edits) {
    std::vector<Edit> &Edits = Files[New.File];
    if (llvm::none_of(Edits, std::bind_front(isSameEdit, std::cref(New))))
      Edits.insert(llvm::upper_bound(Edits, New,
                                     [](const Edit &A, const Edit &B) {
                                       return std::tie(A.Begin, A.End) <
                                              std::tie(B.Begin, B.End);
                                     }),
                   New);
  }
  return true;
}

Expected<std::string>
applyEdits(StringRef Text, ArrayRef<Edit> Edits,
           std::vector<std::pair<size_t, size_t>> *Offsets) {
  Lines Index(Text);
  uint64_t Stamp = stampOf(Text);
  std::string Result;
  size_t Done = 0;
  for (const Edit &E : Edits) {
    std::optional<size_t> Begin = Index.offsetOf(E.Begin);
    std::optional<size_t> End = Index.offsetOf(E.End);
    if (E.Stamp != Stamp || !Begin || !End || *Begin < Done)
      return makeError(changedSinceAnalysis(E.File));
    Result += Text.slice(Done, *Begin);
    size_t Start = Result.size();
    llvm::ListSeparator LineEnd(Index.endOf(E.Begin.Line));
    for (StringRef Line : llvm::split(E.Text, '\n'))
      Result += (StringRef(LineEnd) + Line).str();
    if (Offsets)
      Offsets->emplace_back(Start, Result.size());
    Done = *End;
  }
  return Result + Text.drop_front(Done).str();
}

std::string changedSinceAnalysis(Name File) {
  return "'" + displayPath(File.str()) + "' has changed since it was analysed";
}

} // namespace culint
