// The primitives of Models/Primitives.def, on known values. Each call succeeds.

#include "Models/Coordinates.h"
#include "Replay/Run.h"

namespace culint::replaying {
namespace {

using Kind = Concrete::Kind;

class EffectRun {
public:
  EffectRun(Run &R, Activation &F, ArrayRef<Concrete> Operands)
      : R(R), F(F), Is(*F.Model->Effects[F.At]), Operands(Operands),
        Subject((*this)[Operand::Subject]),
        Bytes((*this)[Operand::Bytes].asInteger()) {}

  Concrete run() {
    switch (Is.Does) {
    case Primitive::Value:
      return newBytes(0);
    case Primitive::Count:
    case Primitive::Map:
    case Primitive::Tensor:
    case Primitive::ConvertAddress:
      return Subject;
    case Primitive::Settle:
      return Subject.asInteger() ? Subject : (*this)[Operand::Value];
    case Primitive::Assume:
      if (Subject.asInteger() == 0)
        R.State = Run::Status::Ended;
      break;
    case Primitive::Given:
      return Concrete::integer(Subject.Target && Subject.Target->Key != 0);
    case Primitive::Attribute:
      return attribute();
    case Primitive::Coordinate:
      return R.Coordinates[static_cast<size_t>(Subject.Number)];
    case Primitive::Text:
      return keyOf(Subject) != 0 ? Subject : Concrete();
    case Primitive::CompareText:
      return compareText((*this)[Operand::From]);
    case Primitive::Allocate:
      return allocate();
    case Primitive::Own:
    case Primitive::Reserve:
      return resize();
    case Primitive::Create:
    case Primitive::CreateStream:
    case Primitive::CurrentStream:
    case Primitive::CreateEvent:
    case Primitive::EndCapture:
      return newHandle();
    case Primitive::Input:
    case Primitive::Output:
    case Primitive::InOut:
      if (F.isAtFault())
        R.arrive(F, {.Ranges = {rangeOf(Subject, Bytes)}});
      if (Is.Does != Primitive::Input)
        R.fill(Subject, Bytes, {});
      break;
    case Primitive::Copy:
    case Primitive::Fill:
      transfer();
      break;
    case Primitive::Write:
    case Primitive::Update:
    case Primitive::Touch:
    case Primitive::Read:
    case Primitive::Havoc:
      touch();
      break;
    case Primitive::Barrier:
      if (F.isAtFault())
        R.arrive(F, {});
      if (R.Barriers &&
          Subject.asInteger() >= llvm::to_underlying(ThreadScope::Block))
        ++*R.Barriers;
      break;
    case Primitive::Collective:
    case Primitive::WarpCall:
      if (F.isAtFault())
        R.arrive(F, {});
      break;
    case Primitive::Partition:
      R.HasNestedTiles |=
          Subject.asInteger() != llvm::to_underlying(ThreadScope::Block);
      return Concrete::integer(R.HasNestedTiles);
    case Primitive::Trap:
      R.State = Run::Status::Ended;
      break;
    case Primitive::Launch:
      launch(R, F,
             {(*this)[Operand::Grid], (*this)[Operand::Block],
              (*this)[Operand::Bytes]},
             [&](const Body &Kernel) { return argumentsFor(Kernel); });
      break;
    default:
      break;
    }
    return {};
  }

private:
  Concrete operator[](Operand Which) const {
    for (auto [Own, V] : llvm::zip_equal(Is.Operands, Operands))
      if (Own.first == Which)
        return V;
    return {};
  }

  static uint64_t keyOf(const Concrete &Text) {
    return Text.Target && Text.Target->Key != 0
               ? extendKey(Text.Target->Key, Text.Number)
               : 0;
  }

  Concrete newBytes(unsigned Part) const {
    if (Is.Leaves != Holds::Input && Is.Leaves != Holds::Properties)
      return {};
    uint64_t Named = keyOf((*this)[Operand::From]);
    return {.K = Kind::Input,
            .Key = Named != 0 ? extendKey(Named, 0)
                              : extendKey(F.siteKey(), Part)};
  }

  Concrete attribute() const {
    auto Known = R.Request.Inputs.find(F.siteKey());
    return Known == R.Request.Inputs.end() ? Concrete()
                                           : Concrete::integer(Known->second);
  }

  Concrete compareText(const Concrete &Other) const {
    if (!Subject.Target || !Other.Target || !Subject.Target->Text ||
        !Other.Target->Text)
      return {};
    return Concrete::integer(
        Subject.Target->Text.str()
            .substr(Subject.Number)
            .compare(Other.Target->Text.str().substr(Other.Number)));
  }

  /// From the first byte of \p Rows rows to the last.
  std::optional<Wide> span(Operand Pitch) const {
    if (!Is.IsPitched)
      return Bytes;
    std::optional<Wide> Apart = (*this)[Pitch].asInteger(),
                        Rows = (*this)[Operand::Rows].asInteger();
    if (!Bytes || !Apart || !Rows || *Apart > UINT32_MAX)
      return std::nullopt;
    return *Apart * (*Rows - 1) +
           (Is.Does == Primitive::Allocate ? *Apart : *Bytes);
  }

  Concrete newHandle() {
    ConcreteObject &New = R.newObject(Memory::Unknown);
    New.Default = Concrete::integer(0);
    return Concrete::pointer(New);
  }

  Concrete allocate() {
    ConcreteObject &New = R.newObject(
        Is.IsInContainer ? F.Function.S->Declared.Container.In : Is.In,
        span(Operand::Pitch));
    New.Default = Is.IsZeroed ? Concrete::integer(0) : Concrete();
    return Concrete::pointer(New);
  }

  Concrete resize() {
    if (ConcreteObject *Elements = Subject.Target) {
      Elements->HasSpareRoom |= Is.Does == Primitive::Reserve;
      Elements->Extent = Elements->HasSpareRoom ? std::nullopt : Bytes;
    }
    return Subject;
  }

  void transfer() {
    Concrete To = Subject, From = (*this)[Operand::From];
    if (Is.SymbolEnd) {
      Concrete &End = Is.SymbolEnd == Operand::Subject ? To : From;
      std::optional<Wide> Offset = (*this)[Operand::Offset].asInteger();
      End = Offset ? End : Concrete();
      End.Number += Offset.value_or(0);
    }
    if (F.isAtFault())
      R.arrive(F, {.Ranges = {rangeOf(To, span(Operand::Pitch)),
                              rangeOf(From, span(Operand::FromPitch))}});
    if (Is.Does == Primitive::Copy && !Is.IsPitched)
      return R.copy(To, From, Bytes);
    bool IsZero = !Is.IsPitched && (*this)[Operand::Value].asInteger() == 0;
    R.fill(To, span(Operand::Pitch),
           IsZero ? Concrete::integer(0) : Concrete());
  }

  void touch() {
    const ConcreteCall &Given = *F.Given;
    const Model &Own = *F.Model->From;
    SmallVector<std::pair<Concrete, Argument>, 4> All;
    auto Add = [&](const Concrete &Address, size_t Index) {
      All.emplace_back(Address, Index < Given.Written.size()
                                    ? Given.Written[Index]
                                    : Argument());
    };
    for (size_t Index = Own.Parameters.size();
         Is.IsOnRest && Index < Given.Arguments.size(); ++Index)
      Add(Given[Index], Index);
    if (Is.has(Operand::Subject))
      Add(Subject, Own.parameterOf(Is, Operand::Subject).value_or(UINT32_MAX));
    for (auto [Part, Each] : llvm::enumerate(All)) {
      const auto &[Address, Written] = Each;
      uint32_t Declared = std::max(Written.ReferentSize, Written.NamedSize);
      Declared = Declared != 0 || Written.PointeeSize == 1
                     ? Declared
                     : Written.PointeeSize;
      std::optional<Wide> Size =
          Is.has(Operand::Bytes) || Declared == 0 ? Bytes : Declared;
      if (F.isAtFault() && R.State == Run::Status::Running)
        R.arrive(F,
                 {.Ranges = {rangeOf(Address, Size), rangeOf(Address, Size)}});
      if (Is.Does == Primitive::Write || Is.Does == Primitive::Update ||
          (Is.Does == Primitive::Havoc && !Written.PointsToConst))
        R.fill(Address, Size, newBytes(Part));
    }
  }

  ConcreteCall argumentsFor(const Body &Kernel) {
    ConcreteCall Given;
    for (const Instruction &I : Kernel.Instructions) {
      if (I.Op != Opcode::Parameter)
        continue;
      Concrete Table = (*this)[Operand::Arguments];
      Table.Number += Wide{I.Number} * PointerSize;
      Concrete Address =
          Is.IsOnRest ? (*F.Given)[F.Model->From->Parameters.size() + I.Number]
                      : R.load(Table, ScalarType::pointer(), 64);
      bool IsDirect = I.Size != 0 || (Address.Target && Address.Target->Code);
      Given.Arguments.push_back(
          IsDirect ? Address : R.load(Address, I.Type, I.Type.Bits));
    }
    return Given;
  }

  Run &R;
  Activation &F;
  const Effect &Is;
  ArrayRef<Concrete> Operands;
  Concrete Subject;
  std::optional<Wide> Bytes;
};

} // namespace

Concrete runEffect(Run &R, Activation &F, const Instruction &,
                   ArrayRef<Concrete> Operands) {
  return EffectRun(R, F, Operands).run();
}

} // namespace culint::replaying
