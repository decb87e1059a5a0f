#include "Host/PythonCalls.h"

#include "Models/Tensors.h"
#include "Models/TorchTypes.h"
#include "Replay/Replay.h"

#include "llvm/Demangle/Demangle.h"

namespace culint {

using namespace descriptor;

static constexpr size_t MaxTypedUses = 4096;

/// The start of \p List, up to a comma or a closing bracket that is not nested.
static StringRef firstOfList(StringRef List) {
  int Depth = 0;
  return List.take_until([&](char C) {
    Depth += (C == '<' || C == '(') - (C == '>' || C == ')');
    return Depth < 0 || (Depth == 0 && C == ',');
  });
}

void PythonCalls::noteEffect(const EffectCall &E) {
  if (!E.does(Primitive::Own) || !E.Is.HasCurrentStream ||
      TypedUses.size() == MaxTypedUses)
    return;
  const Region *Elements = E.subject().target();
  if (!Elements || !Elements->Base)
    return;
  std::string Callee = llvm::demangle(E.Callee.Key.str());
  StringRef Member = StringRef(Callee).split("at::Tensor").second;
  if (StringRef Type = torchTypeNamed(firstOfList(Member.split('<').second));
      !Type.empty())
    TypedUses.push_back({Elements->Key, M.Now.Path, Type});
}

/// The IR has no types, but a mangled name has. `this` is not among them.
static std::optional<std::vector<std::string>> parameterTypes(Name Key) {
  std::string Mangled = Key.str().str();
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return std::nullopt;
  std::unique_ptr<char, decltype(&std::free)> List(
      Parts.getFunctionParameters(nullptr, nullptr), std::free);
  std::vector<std::string> All;
  for (StringRef Rest = StringRef(List.get()).drop_front(); Rest.size() > 1;) {
    StringRef Type = firstOfList(Rest);
    Rest = Rest.drop_front(Type.size() + 1).ltrim();
    All.push_back(Type.str());
  }
  return All;
}

/// Empty if \p Key is not bound, or only as a method of a class.
static Name boundName(const Program &P, Name Key) {
  auto Binds = [&](const auto &Each) {
    return Each.IsBound && Each.Label == Key;
  };
  for (const Module *Unit : P.Members)
    for (const Reached &Each : Unit->reached(Side::Host)) {
      if (llvm::none_of(Each.S->Code.mentions(), Binds))
        continue;
      ArrayRef<Instruction> All = Each.S->Code->Instructions;
      for (const Instruction &I : All)
        if (Binds(I) && I.A != NoRegister)
          return All[I.A].Label;
    }
  return {};
}

/// The key from \p Parameter to its tensor, and on to that one's descriptor.
static uint64_t descriptorOf(size_t Parameter) {
  return extendKey(extendKey(keyOfParameter(Parameter), 0), 0);
}

/// Null unless the code has read the member \p At bytes into that descriptor.
static const Term *memberOf(const Machine &M, size_t Parameter, int64_t At) {
  return M.Reads.Inputs.lookup(extendKey(descriptorOf(Parameter), 8 * At));
}

static bool isTested(PathCondition Path, const Term *Input) {
  return llvm::any_of(assumptionsOf(Path), [&](const Assumption *Each) {
    return mentions(Each->Holds, Input);
  });
}

void PythonCalls::fillInTensor(size_t Parameter, const Witness &Under,
                               WitnessRecord::PythonArgument &Into) const {
  auto Member = [&](int64_t At) { return memberOf(M, Parameter, At); };
  uint64_t Elements = extendKey(descriptorOf(Parameter), 0);
  Into.IsExact = Under.Buffer && Under.Buffer->Key == Elements;

  const Term *Number = Member(TypeAt);
  StringRef Type = Number && isTested(Under.Path, Number)
                       ? torchTypeNumbered(Under.ValueOf(Number) % 64)
                       : "";
  for (const TypedUse &Each : TypedUses)
    if (Each.Elements == Elements && Under.Allows(Each.Path))
      Type = Each.Type;
  Into.ElementType = Name(Type.empty() ? StringRef(DefaultTorchType) : Type);

  const Term *Rank = Member(RankAt);
  Bounds Ranks =
      Rank ? M.Solver.boundsOf(Under.Path, Rank) : Bounds{0, MaxRank};
  // Where the rank is open, sizes count from either end of the descriptor.
  std::vector<int64_t> Back;
  for (int64_t Axis = 0; Axis != MaxRank; ++Axis) {
    const Term *Size = Member(SizesAt + 8 * Axis);
    int64_t Own = Size ? Under.ValueOf(Size) : 1;
    bool IsUsed = Own != 1 || (Size && !Size->Variable->IsImplied);
    if (Ranks.isPoint() || Axis < MaxRank - AxesFromEnd) {
      if (IsUsed) {
        Into.Sizes.resize(Axis, 1);
        Into.Sizes.push_back(Own);
      }
    } else if (IsUsed || !Back.empty()) {
      Back.push_back(Own);
    }
  }
  auto MinFront = static_cast<int64_t>(Ranks.Min) - std::ssize(Back);
  Into.Sizes.resize(
      Ranks.isPoint()
          ? MinFront
          : std::max<int64_t>({MinFront, std::ssize(Into.Sizes), 1}),
      1);
  llvm::append_range(Into.Sizes, Back);
}

std::optional<WitnessRecord::PythonCall>
PythonCalls::callOf(const Symbol &Entry, const Call &Given,
                    const Witness &Under) const {
  std::optional<std::vector<std::string>> Types = parameterTypes(Entry.Key);
  ArrayRef<Name> Names = Entry.Code->Parameters;
  if (!Types || !M.P.binds(Entry.Key) || Types->size() > Names.size())
    return std::nullopt;
  WitnessRecord::PythonCall Made{boundName(M.P, Entry.Key)};
  // A lambda has a `this`.
  const size_t First = Names.size() - Types->size();
  size_t Index = First;
  for (StringRef Type : *Types) {
    WitnessRecord::PythonArgument &Own =
        Made.Arguments.emplace_back(Names[Index]);
    auto Read = llvm::find_if(Entry.Code->Instructions, [&](const auto &I) {
      return I.Op == Opcode::Parameter && std::cmp_equal(I.Number, Index);
    });
    if (isTorchTensor(Type))
      fillInTensor(Index, Under, Own);
    else if (const Term *Flag = Type == "bool" ? Given[Index].term() : nullptr)
      Own.Number = {.Type = ScalarType::boolean(),
                    .Bits =
                        isTested(Under.Path, Flag) ? Under.ValueOf(Flag) : 0};
    else if (Given[Index].term())
      Own.Number = {.Type = Read->Type,
                    .Bits = Under.ValueOf(Given[Index].Number)};
    else if (!isOptional(Type))
      return std::nullopt;
    ++Index;
  }
  // Tensors mostly share the first size that a grid goes by, and a kernel may
  // rely on that.
  int64_t Batch = 1;
  for (auto [Offset, Each] : llvm::enumerate(Made.Arguments))
    if (const Term *Size = memberOf(M, First + Offset, SizesAt);
        Size && Each.Sizes.size() > 1 &&
        llvm::any_of(assumptionsOf(Under.Path), [&](const Assumption *Own) {
          return Own->Introduces && Own->Introduces->varies(ByBlock) &&
                 mentions(Own->Holds, Size);
        }))
      Batch = std::max(Batch, Each.Sizes.front());
  for (auto [Offset, Each] : llvm::enumerate(Made.Arguments))
    if (const Term *Size = memberOf(M, First + Offset, SizesAt);
        Size && Each.Sizes.size() > 1 && !Each.IsExact &&
        Each.Sizes.front() == 1 && !isTested(Under.Path, Size))
      Each.Sizes.front() = Batch;
  return Made.Function ? std::optional(std::move(Made)) : std::nullopt;
}

} // namespace culint
