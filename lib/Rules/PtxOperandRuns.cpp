#include "Rules/PtxOperandRuns.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

constexpr StringLiteral Components = "xyzw";

/// A number in an operand's spelling, or the component of a vector.
struct Counter {
  StringRef Before, Text, After;
  int64_t Value = 0;

  bool isComponent() const { return !llvm::isDigit(Text.front()); }
  std::string spell(int64_t Other) const {
    std::string Digits =
        isComponent() ? Components.substr(Other, 1).str() : llvm::itostr(Other);
    if (Text.starts_with("0") && Digits.size() < Text.size())
      Digits.insert(0, Text.size() - Digits.size(), '0');
    return (Before + Digits + After).str();
  }
};

SmallVector<Counter, 2> countersOf(StringRef Spelling) {
  SmallVector<Counter, 2> All;
  if (llvm::none_of(Spelling, llvm::isAlpha) || llvm::isDigit(Spelling.front()))
    return All;
  for (size_t At = 1; At < Spelling.size(); ++At) {
    StringRef Before = Spelling.take_front(At), Rest = Spelling.drop_front(At);
    StringRef Text = Rest.take_while(llvm::isDigit);
    size_t Component = Components.find(Rest.front());
    if (int32_t Number = 0; !Text.getAsInteger(10, Number)) {
      All.push_back({Before, Text, Rest.drop_front(Text.size()), Number});
      At += Text.size();
    } else if ((Before.ends_with(".") || Before.ends_with("->")) &&
               Component != StringRef::npos &&
               Rest.take_while(llvm::isAlnum).size() == 1) {
      All.push_back({Before, Rest.take_front(), Rest.drop_front(),
                     static_cast<int64_t>(Component)});
    }
  }
  return All;
}

/// The length of the array that operand \p Index is an element of; zero for a
/// pointer. None if it is no element.
std::optional<int64_t> arrayLength(const CodePoint &Asm, unsigned Index) {
  const std::vector<Instruction> &All = Asm.code().Instructions;
  Register R = argumentOf(Asm, Index);
  if (R != NoRegister && All[R].Op == Opcode::Load)
    R = All[R].A;
  return R != NoRegister && All[R].Op == Opcode::Element
             ? std::optional<int64_t>(All[R].Size)
             : std::nullopt;
}

/// The one place in \p Run that is off a straight line, and its value there.
std::optional<std::pair<size_t, int64_t>> findOddOne(ArrayRef<Counter> Run) {
  int64_t Last = Run.size() - 1;
  // Of three, any two lie on a line.
  SmallVector<std::pair<int64_t, int64_t>, 3> Lines = {{0, Last}};
  if (Run.size() > 3)
    llvm::append_values(Lines, std::pair<int64_t, int64_t>(0, 1),
                        std::pair(Last - 1, Last));
  for (auto [From, To] : Lines) {
    int64_t Step = (Run[To].Value - Run[From].Value) / (To - From);
    SmallVector<std::pair<size_t, int64_t>, 2> Off;
    for (int64_t At = 0; At <= Last; ++At)
      if (int64_t Wanted = Run[From].Value + (At - From) * Step;
          Wanted != Run[At].Value)
        Off.push_back({At, Wanted});
    if (Step != 0 && Off.size() == 1 && Off[0].second >= 0)
      return Off[0];
  }
  return std::nullopt;
}

std::optional<BrokenRun> checkRun(const CodePoint &Asm, unsigned First,
                                  ArrayRef<Counter> Run) {
  auto Odd = Run.size() < 3 ? std::nullopt : findOddOne(Run);
  if (!Odd)
    return std::nullopt;
  auto [At, Wanted] = *Odd;
  const Counter &Wrong = Run[At];
  auto IsSame = [&](const Counter &C) { return C.Value == Wrong.Value; };
  if (llvm::count_if(Run, IsSame) != 2)
    return std::nullopt;
  // At an end, a ring closes or three components are padded to four.
  if (At == 0 || At + 1 == Run.size()) {
    std::optional<int64_t> Length = arrayLength(Asm, First + At);
    bool Exists =
        Wanted < Wrong.Value || (Length && (*Length == 0 || Wanted < *Length));
    if (!Exists || !IsSame(Run[At == 0 ? 1 : At - 1]))
      return std::nullopt;
  }
  std::string Skipped = Wrong.spell(Wanted);
  const std::vector<AsmOperand> &All = Asm.statement().Operands;
  if (llvm::any_of(All, [&](const AsmOperand &Other) {
        return Other.Spelling.str() == Skipped &&
               Other.isWriteOnly() == All[First].isWriteOnly();
      }))
    return std::nullopt;
  return BrokenRun{static_cast<unsigned>(First + At), Skipped};
}

} // namespace

std::vector<BrokenRun> findBrokenRuns(const CodePoint &Asm) {
  const std::vector<AsmOperand> &All = Asm.statement().Operands;
  std::vector<SmallVector<Counter, 2>> Counters;
  for (const AsmOperand &Operand : All)
    Counters.push_back(countersOf(Operand.Spelling.str()));

  std::vector<BrokenRun> Result;
  for (unsigned First = 0; First != All.size(); ++First)
    for (const Counter &Start : Counters[First]) {
      auto Alike = [&](size_t Index) -> const Counter * {
        if (Index < All.size() &&
            All[Index].Constraint == All[First].Constraint)
          for (const Counter &C : Counters[Index])
            if (C.Before == Start.Before && C.After == Start.After)
              return &C;
        return nullptr;
      };
      if (First != 0 && Alike(First - 1))
        continue;
      SmallVector<Counter, 8> Run;
      while (const Counter *Next = Alike(First + Run.size()))
        Run.push_back(*Next);
      if (std::optional<BrokenRun> Broken = checkRun(Asm, First, Run))
        Result.push_back(std::move(*Broken));
    }
  return Result;
}

} // namespace culint
