#include "Models/Expansion.h"

#include "IR/BodyBuilder.h"
#include "Models/Coordinates.h"

#include "llvm/ADT/StringSwitch.h"

namespace culint {

static std::optional<int64_t> factOf(StringRef Word, const Signature &Own) {
  const ContainerFacts &Container = Own.Container;
  return llvm::StringSwitch<std::optional<int64_t>>(Word)
      .Case("element", Container.ElementSize)
      .Case("mapped", Container.MappedOffset)
      .Case("on_device", Container.In == Memory::Device)
      .Case("has_defaults", Container.HasDefaults)
      .Case("copies_bytes", Container.CopiesBytes)
      .Case("runs_code", Container.RunsCode)
      .Case("can_construct", static_cast<bool>(Container.DefaultConstructor))
      .Case("can_emplace", static_cast<bool>(Container.Emplacer))
      .Case("returns_object", Own.ReturnsObject)
      .Case("may_use_device", Own.MayUseDevice)
      .Case("class_number", Own.ClassNumber)
      .Case("function_number", Own.FunctionNumber)
      .Case("type_size", Own.TypeSize)
      .Case("result_size", Own.ResultSize)
      .Case("arity", Own.Parameters.size())
      .Case("first_pointee_size", Own.FirstPointeeSize)
      .Case("any_threads", llvm::to_underlying(ThreadScope::Unknown))
      .Case("warp_wide", llvm::to_underlying(ThreadScope::Warp))
      .Case("block_wide", llvm::to_underlying(ThreadScope::Block))
      .Case("grid_wide", llvm::to_underlying(ThreadScope::Grid))
      .Default(std::nullopt);
}

bool isDeclarationFact(StringRef Word) {
  return Word == "result" || factOf(Word, {});
}

namespace {

using Kind = Expression::Kind;

class Expander {
public:
  Expander(const Model &From, const Symbol &Function)
      : From(From), Own(Function.Declared), Expanded{&From, Function} {}

  ExpandedModel run() && {
    Expanded.Function.IsLibrary = true;
    size_t Count = std::max(From.Parameters.size(), Own.Parameters.size());
    Code = BodyBuilder(std::vector<Name>(Count));
    for (size_t Index = 0; Index != Count; ++Index)
      Parameters.push_back(Code.emit({.Op = Opcode::Parameter,
                                      .Type = Index < Own.Parameters.size()
                                                  ? Own.Parameters[Index]
                                                  : ScalarType(),
                                      .Number = static_cast<int64_t>(Index)}));
    for (const Effect &Each : From.Effects)
      if (!Each.As.empty() && !Results.contains(Each.As))
        Results[Each.As].first =
            Code.emit({.Op = Opcode::Slot, .Number = PointerSize});
    for (const Effect &Each : From.Effects)
      lowerGuarded(Each);
    Code.emit({.Op = Opcode::Return,
               .A = Own.ReturnsStatus ? constant(0) : NoRegister});
    Expanded.Function.Code = StoredBody(std::move(Code).finish());
    Expanded.Effects.resize(Expanded.Function.Code.size());
    return std::move(Expanded);
  }

private:
  Register constant(int64_t Number, uint32_t SizeofUnit = 0) {
    return Code.emit({.Op = Opcode::Constant,
                      .Type = Int64Type,
                      .Size = SizeofUnit,
                      .Number = Number});
  }

  Register converted(Register R, ScalarType To) {
    ScalarType Is = Code.typeOf(R);
    return !To || !Is || Is == To || To.isPointer()
               ? R
               : Code.emit({.Op = Opcode::Convert, .Type = To, .A = R});
  }

  Register load(Register Address, ScalarType Type, uint32_t Size) {
    return Code.emit({.Op = Opcode::Load,
                      .Type = Type,
                      .Size = Size,
                      .A = Address,
                      .Number = 1});
  }

  void store(Register Address, Register Value, uint32_t Size) {
    Code.emit({.Op = Opcode::Store,
               .Type = ScalarType::integer(8 * Size, /*IsSigned=*/false),
               .Size = Size,
               .A = Address,
               .B = Value,
               .Number = 1});
  }

  /// What the declaration alone decides, such as `can_emplace == 0`.
  std::optional<Wide> fold(const Expression &E) const {
    if (E.K == Kind::Number)
      return E.Number;
    if (E.K == Kind::Word)
      return factOf(E.Word, Own);
    if (E.K != Kind::Operation)
      return std::nullopt;
    std::optional<Wide> A = fold(E.Operands.front()),
                        B = fold(E.Operands.back());
    return A && B ? compute(E.Operator, Int64Type, *A, *B) : std::nullopt;
  }

  Register word(StringRef Word) {
    if (auto It = Results.find(Word); It != Results.end())
      return load(It->second.first, It->second.second, PointerSize);
    if (auto It = llvm::find(From.Parameters, Word);
        It != From.Parameters.end())
      return Parameters[It - From.Parameters.begin()];
    if (Word == "result")
      return Code.emit({.Op = Opcode::Result, .Type = ScalarType::pointer()});
    int64_t Fact = *factOf(Word, Own);
    return constant(Fact, Word == "element" ? Fact : 0);
  }

  Register operation(BinaryOperator Operator, Register A, Register B) {
    ScalarType Left = Code.typeOf(A), Right = Code.typeOf(B);
    ScalarType Type = Left.isPointer() || Left == SizeType || Right == SizeType
                          ? SizeType
                          : Int64Type;
    if (Operator >= BinaryOperator::Power || Left.isFloat() ||
        Right.isFloat()) {
      Type = Own.Result.isFloat() ? Own.Result : ScalarType::floating(64);
      A = converted(A, Type);
      B = converted(B, Type);
    }
    return Code.emit({.Op = Opcode::Binary,
                      .Type = Type,
                      .A = A,
                      .B = B,
                      .Number = static_cast<int64_t>(Operator)});
  }

  /// Among the parameters; past the function's own if \p E is none of them.
  size_t indexOf(const Expression &E) const {
    auto It = llvm::find(From.Parameters, E.Word);
    return It == From.Parameters.end() ? Own.Parameters.size()
                                       : It - From.Parameters.begin();
  }

  Register lower(const Expression &E) {
    if (E.K == Kind::Number)
      return constant(E.Number);
    if (E.K == Kind::Word)
      return word(E.Word);
    if (E.K == Kind::Pointee) {
      size_t Index = indexOf(E.Operands.front());
      uint32_t Size =
          Index < Own.PointeeSizes.size() ? Own.PointeeSizes[Index] : 0;
      return Size == 0 ? NoRegister : constant(Size, Size);
    }
    Register First = lower(E.Operands.front());
    if (E.K == Kind::Load)
      return load(First, E.Loaded, E.Loaded.Bits / 8);
    if (E.K == Kind::Operation)
      return operation(E.Operator, First,
                       E.Operands.size() == 1 ? First : lower(E.Operands[1]));
    char Shape =
        Own.shapeOf(llvm::find(Parameters, First) - Parameters.begin());
    return Shape == ObjectShape || Shape == ReferenceShape || Shape == TwinShape
               ? load(First, ScalarType::pointer(), PointerSize)
               : First;
  }

  Register lower(const Effect &E, Operand Which) {
    const Expression *Given = E.find(Which);
    return Given ? lower(*Given) : NoRegister;
  }

  void lowerGuarded(const Effect &E) {
    std::optional<Wide> Known = E.If ? fold(*E.If) : 1;
    // An algorithm may be given an iterator in place of a pointer.
    if (Known == 0 ||
        (E.isOfWork() && E.has(Operand::Subject) &&
         Own.shapeOf(indexOf(*E.find(Operand::Subject))) == ObjectShape))
      return;
    BodyBuilder::Label Then = Code.newLabel(), End = Code.newLabel();
    if (!Known) {
      Code.branch(lower(*E.If), Then, End);
      Code.place(Then);
    }
    Register Result = lower(E);
    if (!E.As.empty()) {
      auto &[Slot, Type] = Results[E.As];
      if (Type != Code.typeOf(Result))
        Type = Type ? ScalarType::pointer() : Code.typeOf(Result);
      store(Slot, Result, PointerSize);
    }
    Code.place(End);
  }

  Register call(Name Key, ArrayRef<Argument> Arguments,
                Opcode How = Opcode::Call) {
    return Code.emit({.Op = How, .Type = ScalarType::pointer(), .Label = Key},
                     Arguments);
  }

  void giveBack(Register Value) {
    // An iterator or a smart pointer holds just the pointer.
    if (Own.ReturnsObject)
      store(word("result"), Value, PointerSize);
    Code.emit({.Op = Opcode::Return, .A = converted(Value, Own.Result)});
    Code.stop();
  }

  /// The project's allocator takes a count, and may give nothing for zero.
  Register callAllocator(const Effect &E) {
    Register Count = operation(BinaryOperator::Divide, lower(E, Operand::Bytes),
                               word("element"));
    return call(Own.Container.Allocator,
                {{}, {operation(BinaryOperator::Maximum, Count, constant(1))}});
  }

  Register lower(const Effect &E) {
    switch (E.Does) {
    case Primitive::Let:
      return lower(E, Operand::Subject);
    case Primitive::Store: {
      Register Address = lower(E, Operand::Subject);
      const Expression *Bytes = E.find(Operand::Bytes);
      store(Address, lower(E, Operand::Value),
            Bytes ? Bytes->Number : PointerSize);
      return NoRegister;
    }
    case Primitive::Return:
      giveBack(lower(E, Operand::Subject));
      return NoRegister;
    case Primitive::Construct:
      return call(Own.Container.DefaultConstructor,
                  Argument{lower(E, Operand::Subject)});
    case Primitive::CallVirtual:
      return call(Name(E.Method), Argument{lower(E, Operand::Subject)},
                  Opcode::CallVirtual);
    case Primitive::Emplace: {
      SmallVector<Argument> Given = {{}, {lower(E, Operand::Subject)}};
      for (Register Each : llvm::drop_begin(Parameters))
        Given.push_back({Each});
      return call(Own.Container.Emplacer, Given);
    }
    case Primitive::Allocate:
      if (E.IsInContainer && Own.Container.Allocator)
        return callAllocator(E);
      [[fallthrough]];
    default:
      return lowerPrimitive(E);
    }
  }

  ScalarType resultOf(const Effect &E) const {
    if (E.Does == Primitive::Value || E.Does == Primitive::WarpCall)
      return E.has(Operand::Bytes) ? SizeType : Own.Result;
    return llvm::is_contained({Primitive::Count, Primitive::Attribute,
                               Primitive::Coordinate, Primitive::CompareText,
                               Primitive::TestAddress, Primitive::Partition,
                               Primitive::Settle, Primitive::Given},
                              E.Does)
               ? (E.Does == Primitive::Count ? SizeType : Int64Type)
               : ScalarType::pointer();
  }

  Register lowerPrimitive(const Effect &E) {
    SmallVector<Argument> Given;
    for (const Expression &Each : llvm::make_second_range(E.Operands))
      Given.push_back({lower(Each)});
    Register At = Code.emit({.Op = Opcode::Effect, .Type = resultOf(E)}, Given);
    if (At != NoRegister) {
      Expanded.Effects.resize(At);
      Expanded.Effects.push_back(&E);
    }
    return At;
  }

  const Model &From;
  const Signature &Own;
  ExpandedModel Expanded;
  BodyBuilder Code;
  SmallVector<Register> Parameters;
  /// The slot of each name that follows an `as`, and the type of what it holds.
  StringMap<std::pair<Register, ScalarType>> Results;
};

} // namespace

ExpandedModel expand(const Model &From, const Symbol &Function) {
  return Expander(From, Function).run();
}

} // namespace culint
