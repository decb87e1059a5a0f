// The standard and Thrust containers. A container's first word is taken to
// point at one block that has all its elements.

#include "Program/Interpreter.h"
#include "Program/Placement.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Value::Kind;

Memory Interpreter::memoryFor(const KnownFunction &Known,
                              const Symbol &Callee) {
  if (Callee.Allocator && side() == Side::Host) {
    // It is run aside, only to see what kind of memory it gives.
    llvm::SaveAndRestore Aside(Now);
    llvm::SaveAndRestore Alive(IsAlive);
    Value Block =
        callFunction(Notes.P.resolve(module(), Callee.Allocator, side()), {});
    const Value *Shared = Block.ifAlways([](const Value &Option) {
      return isPinned(Option) || memoryAt(Option) == Memory::Managed;
    });
    return Shared ? memoryAt(*Shared) : Memory::Unknown;
  }
  // A program may replace operator new, with managed memory for instance.
  bool IsReplaced = Known.In == Memory::HostHeap &&
                    Notes.P.provides(Name(OperatorNewKey), Side::Host);
  return Callee.MayUseDevice || IsReplaced ? Memory::Unknown : Known.In;
}

/// Of a container from elsewhere, its type still tells where the elements are.
Value Interpreter::elementsOf(const KnownFunction &Known, const Symbol &Callee,
                              const Value &Container) {
  Value Block = read(Container, PointerSize);
  if (!Block.is(Kind::Unknown) || Known.In == Memory::Unknown ||
      side() == Side::Device)
    return Block;
  Block = allocate(memoryFor(Known, Callee),
                   Name(Callee.Spelling.str().rsplit("::").first), {}, Value());
  Block.Target->IsOlder = Block.Target->IsMany = true;
  Block.Target->HasTwins = true;
  write(Container, PointerSize, Block);
  return Block;
}

/// What a constructor that is not followed leaves in some element of \p Block.
void Interpreter::constructElement(const Symbol &Callee, const Value &Block) {
  Value Element = Pool.advance(Block, Value(), Callee.ElementSize);
  Value Table = Value::of(Kind::VTable);
  Table.Named = module().find(Callee.ElementTable, side());
  Table.In = &module();
  Table.Taken = side();
  int64_t Known = Table.Named ? PointerSize : 0;
  if (Table.Named)
    write(Element, PointerSize,
          traced(Table, Step::Kind::Constructed, Table.Named->Spelling));
  write(Pool.offset(Element, Known), Callee.ElementSize - Known, Value());
}

/// Copies of the argument after the count, or else elements made from nothing.
void Interpreter::addElements(const KnownFunction &Known, const Symbol &Callee,
                              const Call &C, const Value &Block) {
  Value Anywhere = Pool.advance(Block, Value(), Callee.ElementSize);
  if (Callee.Shapes.str().substr(2).starts_with(ElementShape))
    paste(Anywhere, Callee.ElementSize, extract(C[2], Callee.ElementSize));
  else if (Callee.ElementHasDefaults && Known.In == Memory::Device)
    write(Anywhere, Callee.ElementSize, Value());
  else if (Callee.ElementHasDefaults)
    constructElement(Callee, Block);
}

void Interpreter::assignContainer(const KnownFunction &Known,
                                  const Symbol &Callee, const Call &C) {
  StringRef Shapes = Callee.Shapes.str().drop_front();
  if (Shapes.starts_with(MovedContainerShape)) {
    Value Block = read(C[1], PointerSize);
    write(C[1], PointerSize, Value());
    return write(C[0], PointerSize, Block);
  }
  bool IsMap = isMapMember(Callee.LibraryName.str());
  bool IsUnderstood = Shapes.empty() || Shapes.starts_with(IntegerShape) ||
                      Shapes.starts_with(ContainerShape) ||
                      Shapes.starts_with(InitialiserListShape);
  Value Bytes;
  if (Shapes.starts_with(IntegerShape) && !C[1].isPointer()) {
    Bytes = C[1];
    Bytes.Number *= Bytes.is(Kind::Integer) ? Callee.ElementSize : 1;
    Bytes.Source.IsScaledTwice |= Bytes.byteUnit() > 1;
    Bytes.Stride =
        Bytes.byteUnit() <= 1 ? Callee.ElementSize : Value::UnitInDoubt;
  }
  Value Block = allocate(memoryFor(Known, Callee),
                         Name(Callee.Spelling.str().rsplit("::").first), Bytes,
                         IsUnderstood ? Value::integer(0) : Value());
  Value Anywhere = Pool.advance(Block, Value(), Callee.ElementSize);
  if (Shapes.starts_with(ContainerShape) ||
      Shapes.starts_with(InitialiserListShape)) {
    Contents Elements = extract(read(C[1], PointerSize), Span::Unbounded);
    if (IsMap && Shapes.starts_with(InitialiserListShape)) {
      // Of each pair, only what is mapped to is kept.
      bool HasFunctions = false;
      Elements.forEachPointer([&](const Value &V) {
        if (V.is(Kind::Function)) {
          write(Anywhere, PointerSize, V);
          HasFunctions = true;
        }
      });
      if (!HasFunctions || Callee.ElementSize != PointerSize)
        write(Anywhere, Callee.ElementSize, Value());
    } else {
      if (Known.In == Memory::Device)
        Elements.addStep({Step::Kind::Copied, here(), Callee.Spelling}, Pool);
      paste(Block, Span::Unbounded, Elements);
    }
  } else if (Shapes.starts_with(IntegerShape) || (IsMap && Shapes.empty())) {
    addElements(Known, Callee, C, Block);
  } else if (!IsUnderstood) {
    if (C.Arguments[1].PointeeSize != 0)
      accessed(C[1], Callee.Spelling);
    callUnknown(C, /*IsProjectCode=*/false);
  }
  write(C[0], PointerSize, Block);
}

Value Interpreter::callContainer(const KnownFunction &Known,
                                 const Symbol &Callee, const Call &C) {
  if (Callee.ElementSize == 0)
    return callUnknown(C, /*IsProjectCode=*/false);
  if (Known.Does == Effect::ContainerAssign) {
    assignContainer(Known, Callee, C);
    return C[0];
  }
  Value Block = elementsOf(Known, Callee, C[0]);
  Value Anywhere = Pool.advance(Block, Value(), Callee.ElementSize);
  switch (Known.Does) {
  case Effect::ContainerSize:
    return Block.is(Kind::Address)
               ? Block.Target->elementCount(Callee.ElementSize)
               : Value();
  case Effect::ContainerData:
    return give(Block, C);
  case Effect::ContainerElement:
    return give(Pool.advance(Block, C[1], Callee.ElementSize), C);
  case Effect::ContainerAnyElement:
    return give(Anywhere, C);
  case Effect::ContainerResize:
    if (Block.is(Kind::Address) && C[1].byteUnit() > 1)
      Block.Target->Bytes.Source.IsScaledTwice = true;
    addElements(Known, Callee, C, Block);
    return {};
  case Effect::ContainerAppend:
    if (llvm::equal(Callee.Shapes.str().drop_front(),
                    std::array{ElementShape})) {
      paste(Anywhere, Callee.ElementSize, extract(C[1], Callee.ElementSize));
      return Anywhere;
    }
    callUnknown(C.withoutFirst(), /*IsProjectCode=*/false);
    constructElement(Callee, Block);
    return Anywhere;
  default:
    // It may hand out a pointer to the elements, but does not move them.
    if (C.Arguments.empty() || !C.Arguments[0].PointsToConst)
      lose(Block);
    callUnknown(C.withoutFirst(),
                /*IsProjectCode=*/false);
    return {};
  }
}

} // namespace culint
