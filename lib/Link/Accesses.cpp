#include "Link/Accesses.h"

#include "Link/LimitHit.h"
#include "Models/Model.h"

#include <map>

namespace culint {
namespace {

/// What a register points into: a variable, or a parameter's target.
struct Origin {
  Name Variable;
  int Parameter = -1;
  Location Named;

  explicit operator bool() const { return Variable || Parameter >= 0; }
  bool isSameAs(const Origin &Other) const {
    return Variable == Other.Variable && Parameter == Other.Parameter;
  }
};

struct Uses {
  bool Reads = false, Writes = false, Escapes = false, ByHost = false;
};
constexpr Uses Reading{.Reads = true}, Escaping{.Escapes = true};

struct Summary {
  SmallVector<Uses, 4> Parameters;
  Origin Returned;
  bool IsDone = false;
};

class AccessFinder {
public:
  explicit AccessFinder(const Module &M) : M(M) {}

  /// Null if the chain of calls is too long to go on with.
  const Summary *summarise(const Symbol &S, Side On);
  void note(const Origin &Of, Uses How);

  const Module &M;
  VariableAccesses Result;

private:
  std::map<std::pair<const Symbol *, Side>, Summary> Summaries;
  unsigned Depth = 0;
  DenseSet<const Symbol *> PutOff;
};

/// One pass over one body, in no particular order of execution.
class BodyScan {
public:
  BodyScan(AccessFinder &Finder, const Body &Code, Side On, Summary &Into)
      : Finder(Finder), Code(Code), On(On), Into(Into),
        Writing{.Writes = true, .ByHost = On == Side::Host},
        Origins(Code.Instructions.size()), Locals(Code.LocalCount) {}

  void run() {
    for (auto [Index, I] : llvm::enumerate(Code.Instructions))
      Origins[Index] = visit(I);
  }

private:
  Origin of(Register R) const {
    return R == NoRegister ? Origin() : Origins[R];
  }

  void note(const Origin &Of, Uses How) {
    if (Of.Parameter < 0)
      return Finder.note(Of, How);
    Uses &Known = Into.Parameters[Of.Parameter];
    Known = {Known.Reads || How.Reads, Known.Writes || How.Writes,
             Known.Escapes || How.Escapes, Known.ByHost || How.ByHost};
  }

  /// A place that holds one origin; any other is given up.
  void merge(Origin &Place, const Origin &New, bool MayHaveBeenRead) {
    if (!New || Place.isSameAs(New))
      return;
    if (Place || MayHaveBeenRead)
      note(New, Escaping);
    if (!Place)
      Place = New;
  }

  Origin visit(const Instruction &I) {
    switch (I.Op) {
    case Opcode::Global:
      return {I.Label, -1, I.Where};
    case Opcode::Parameter:
      return {{}, static_cast<int>(I.Number), {}};
    case Opcode::Field:
    case Opcode::Element:
    case Opcode::VirtualBase:
    case Opcode::Convert:
      return of(I.A);
    case Opcode::Binary:
      if (I.Number >= static_cast<int64_t>(BinaryOperator::Equal))
        return {};
      note(of(I.B), Escaping);
      return of(I.A);
    case Opcode::Load:
      note(of(I.A), Reading);
      return I.A == NoRegister ? Origin() : Mapped.lookup(I.A);
    case Opcode::Store:
    case Opcode::Clear:
    case Opcode::Copy:
      note(of(I.A), Writing);
      note(of(I.B), I.Op == Opcode::Copy ? Reading : Escaping);
      return {};
    case Opcode::GetLocal:
      Locals[I.Number].second = true;
      return Locals[I.Number].first;
    case Opcode::SetLocal:
      merge(Locals[I.Number].first, of(I.A), Locals[I.Number].second);
      return {};
    case Opcode::Return:
      merge(Into.Returned, of(I.A), false);
      return {};
    default:
      return I.hasArguments() ? visitCall(I) : Origin();
    }
  }

  Origin visitCall(const Instruction &I) {
    ArrayRef<Argument> Arguments = Code.argumentsOf(I);
    note(of(I.B), Writing);
    const Symbol *Callee = nullptr;
    Side CalleeOn = On;
    if (I.Op == Opcode::Call) {
      Callee = Finder.M.find(I.Label, On);
    } else if (I.Op == Opcode::Launch && I.A != NoRegister &&
               Code.Instructions[I.A].Op == Opcode::Function) {
      CalleeOn = Side::Device;
      Callee = Finder.M.find(Code.Instructions[I.A].Label, CalleeOn);
      Arguments = Arguments.drop_front(LaunchConfigSize);
    }
    if (const Model *Known = Callee ? findModel(*Callee) : nullptr;
        Known && !Known->IsPartial && !Known->has(Primitive::Launch) &&
        Callee->Declared.Container.ElementSize == 0)
      return visitModelled(*Known, Arguments);

    const Summary *Inner = nullptr;
    if (Callee && !Callee->Code.empty())
      Inner = Finder.summarise(*Callee, CalleeOn);
    bool IsKnown = Inner && Inner->IsDone;
    for (auto [Index, Passed] : llvm::enumerate(Arguments)) {
      // A library's promise of const is believed, but the project's own
      // wrappers hand `const T &` on to cudaMemcpyToSymbol.
      bool OnlyReads = Passed.PointsToConst && Callee && Callee->IsLibrary;
      note(of(Passed.Value), IsKnown && Index < Inner->Parameters.size()
                                 ? Inner->Parameters[Index]
                             : OnlyReads ? Reading
                                         : Escaping);
    }
    if (!IsKnown)
      return {};
    if (size_t Index = Inner->Returned.Parameter; Index < Arguments.size())
      return of(Arguments[Index].Value);
    return {Inner->Returned.Variable, -1, I.Where};
  }

  /// What \p Does does to the memory that its operand \p Which points to.
  Uses usesOf(Primitive Does, Operand Which) const {
    using enum Primitive;
    if (Which == Operand::From)
      return Reading;
    if (Which != Operand::Subject)
      return Which == Operand::Value ? Escaping : Uses();
    if (llvm::is_contained({Store, Copy, Fill, Write, Update}, Does))
      return Writing;
    if (llvm::is_contained({Read, Touch, CompareText}, Does))
      return Reading;
    return llvm::is_contained({Havoc, Escape, Map, Register, Let}, Does)
               ? Escaping
               : Uses();
  }

  Origin visitModelled(const Model &Known, ArrayRef<Argument> Arguments) {
    auto At = [&](size_t Index) {
      return Index < Arguments.size() ? of(Arguments[Index].Value) : Origin();
    };
    Origin Returned;
    for (const Effect &Each : Known.Effects) {
      for (const auto &[Which, Given] : Each.Operands)
        Given.forEachWord([&, Which = Which](StringRef Word) {
          auto Named = llvm::find(Known.Parameters, Word);
          if (Named != Known.Parameters.end())
            note(At(Named - Known.Parameters.begin()),
                 usesOf(Each.Does, Which));
        });
      for (size_t Index = Known.Parameters.size();
           Each.IsOnRest && Index < Arguments.size(); ++Index)
        note(At(Index), usesOf(Each.Does, Operand::Subject));
      std::optional<uint32_t> Subject =
          Known.parameterOf(Each, Operand::Subject);
      if (Subject && (Each.Does == Primitive::Return ||
                      Each.Does == Primitive::ConvertAddress))
        Returned = At(*Subject);
      if (Subject && Each.Does == Primitive::Map &&
          Arguments[0].Value != NoRegister)
        Mapped[Arguments[0].Value] = At(*Subject);
    }
    return Returned;
  }

  AccessFinder &Finder;
  const Body &Code;
  Side On;
  Summary &Into;
  Uses Writing;
  std::vector<Origin> Origins;
  /// With whether it has been read so far.
  std::vector<std::pair<Origin, bool>> Locals;
  /// The slots that cudaGetSymbolAddress has filled.
  DenseMap<Register, Origin> Mapped;
};

void AccessFinder::note(const Origin &Of, Uses How) {
  if (!Of)
    return;
  Access &Known = Result[Of.Variable];
  if (How.Reads && !Known.Read)
    Known.Read = Of.Named;
  if (How.Writes && !Known.Written) {
    Known.Written = Of.Named;
    Known.IsWrittenByHost = How.ByHost;
  }
  Known.Escapes |= How.Escapes || (How.Writes && !Of.Named);
}

const Summary *AccessFinder::summarise(const Symbol &S, Side On) {
  if (Depth > MaxCallDepth && !Summaries.contains({&S, On})) {
    PutOff.insert(&S);
    return nullptr;
  }
  auto [It, IsNew] = Summaries.try_emplace({&S, On});
  Summary &Made = It->second;
  if (!IsNew)
    return &Made;
  Made.Parameters.resize(S.Code->Parameters.size());
  ++Depth;
  BodyScan(*this, *S.Code, On, Made).run();
  --Depth;
  // Callers in other units, or through a pointer, are not followed.
  if (Made.Returned.Variable &&
      (S.Links == Linkage::Strong || PutOff.contains(&S)))
    note(Made.Returned, Escaping);
  Made.IsDone = true;
  return &Made;
}

} // namespace

VariableAccesses findAccesses(const Module &M) {
  AccessFinder Finder(M);
  for (const Reached &R : M.reached(Side::Host))
    if (R.S->hasHostCode() && !R.S->IsLibrary)
      Finder.summarise(*R.S, Side::Host);
  auto AddDeviceCode = [&](Name Key) {
    for (const Symbol *Variant : M.deviceVariants(Key))
      if (Variant->hasDeviceCode() && !Variant->IsLibrary)
        Finder.summarise(*Variant, Side::Device);
  };
  for (const Reached &R : M.reached(Side::Device))
    AddDeviceCode(R.S->Key);
  for (Name Key : M.Exports[1])
    if (M.find(Key, Side::Device)->Links == Linkage::Strong)
      AddDeviceCode(Key);
  return std::move(Finder.Result);
}

} // namespace culint
