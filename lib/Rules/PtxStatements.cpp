#include "Rules/PtxStatements.h"

#include "Rules/Wording.h"

namespace culint {

void forEachPtxStatement(const Module &M,
                         function_ref<void(const CodePoint &, bool)> Visit) {
  for (const View &V : M.Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols) {
      if (!V.IsDevice || !S->Code.outline().HasAsm || S->IsLibrary ||
          S->In == Space::Host)
        continue;
      bool IsEmitted =
          M.findReached(S->Key, Side::Device) ||
          (M.exports(*S, Side::Device) && S->Links == Linkage::Strong);
      if (IsEmitted || S->In != Space::HostDevice)
        for (const AsmStatement &Statement : S->Code->Asm)
          Visit({S.get(), Statement.At}, IsEmitted);
    }
}

static bool isInMacro(const CodePoint &Point) {
  const Location &Used = Point.instruction().Where;
  const Location &Written = Point.statement().Written;
  return Written && (Written.File != Used.File || Written.Line != Used.Line);
}

std::string causeOf(const AsmStatement &Statement, const Twine &Detail) {
  const Location &At = Statement.Written;
  return formatv("{0}:{1}:{2}:{3}", At.File.str(), At.Line, At.Column,
                 Detail.str());
}

void noteMacro(Finding &F, const CodePoint &Point) {
  if (isInMacro(Point))
    F.Notes.push_back(
        {Point.statement().Written, "the statement is written here"});
}

void noteCalls(Finding &F, const CallPath &Path) {
  constexpr size_t MaxCalls = 4;
  for (size_t I = Path.size() - 1; I != 0 && I + MaxCalls >= Path.size(); --I)
    if (const CodePoint &Call = Path[I - 1];
        !Call.In->IsLibrary && Call.instruction().Where)
      F.Notes.push_back({Call.instruction().Where,
                         "in this call of " + describe(*Path[I].In)});
}

} // namespace culint
