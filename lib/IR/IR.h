// The small IR that every flow analysis runs on.
//
// Each instruction sets one register, once, and has a scalar type. Variables
// whose address is never taken are locals, which may be set many times.
//
// Memory is untyped and addressed in bytes, so that memcpy, unions and type
// erasure need no special case. An object of class or array type is never a
// value: it is built in place, and passed and returned by address.

#ifndef CULINT_IR_IR_H
#define CULINT_IR_IR_H

#include "IR/Arithmetic.h"
#include "IR/Asm.h"
#include "IR/Provenance.h"

#include <array>
#include <vector>

namespace culint {

/// A value, named by the index of the instruction that makes it. NoRegister
/// stands for any value that is not modelled, such as a `long double`.
using Register = uint32_t;
inline constexpr Register NoRegister = ~0U;
using BlockId = uint32_t;
inline constexpr BlockId NoBlock = ~0U;

enum class Opcode : uint8_t {
  NewLocal,  ///< Local Number is declared, and holds nothing yet.
  Constant,  ///< The number Number, a count of sizeof Size if that is set.
  Parameter, ///< Parameter Number; `this` is the first. Size is an object's.
  Result,    ///< The address of the returned object or initialised variable.
  Slot,      ///< Number bytes of stack, aligned to Size, for variable Label.
  Text,      ///< The address of a literal of Number bytes; Label, if short.
  Global,    ///< The address of variable Label.
  Function,  ///< The address of function Label, on the side that runs this.
  VTable,    ///< Table Label, for the base class at offset Number.
  Field,     ///< A plus Number bytes, to member Label; Size aligns its class.
  Element,   ///< A plus B times Number bytes, in an array of Size (0: unknown).
  ///< Label names the elements' type.
  VirtualBase,  ///< The virtual base Label of the object at A.
  Difference,   ///< The elements of Number bytes from B to A.
  Load,         ///< Size bytes at A, aligned to Number.
  Store,        ///< B to Size bytes at A, aligned to Number.
  Copy,         ///< Number bytes from B to A, both aligned to Size.
  Clear,        ///< Zeroes Number bytes at A.
  GetLocal,     ///< Local Number, which no pointer can reach.
  SetLocal,     ///< A to local Number, called Label.
  Binary,       ///< Operator Number on A and B, which have its type.
  Convert,      ///< A, as a value of its type.
  Call,         ///< Of function Label.
  CallIndirect, ///< Of the function at A.
  CallVirtual,  ///< Of the first argument's override of Label.
  Launch,       ///< Of the kernel at A, by any wrapper Label; see below.
  Asm,          ///< One of Body::Asm.
  Effect,       ///< One effect of a library's model; see Models/Expansion.h.
  Return,       ///< A, if any.
};

/// A Launch's first arguments: grid, block, dynamic shared memory and stream.
inline constexpr unsigned LaunchConfigSize = 4;

struct Instruction {
  Opcode Op = Opcode::NewLocal;
  /// Of the value that it makes, stores or compares.
  ScalarType Type;
  /// For Element: it is written with brackets.
  bool IsSubscript = false;
  /// For Field: it may be less aligned than its type.
  bool IsPacked = false;
  /// For Element, of what is pointed to; for Constant, of its sizeof's type,
  /// or with no Size that it comes of a sizeof but may not count bytes.
  bool IsOfFloats = false;
  /// For a load or a store of a bit-field: where it starts in its first byte,
  /// from 1.
  uint8_t FirstBit = 0;
  /// For a load or a store.
  bool IsVolatile = false;
  /// For Function: it is handed to callers outside the build, such as Python.
  /// Then A is the Text of the name that they call it by, if it has one.
  bool IsBound = false;
  /// If it has arguments: the number of arguments.
  uint32_t Size = 0;
  Register A = NoRegister;
  /// For calls: the address of the result, if it is an object; and its size.
  Register B = NoRegister;
  uint32_t ResultSize = 0;
  /// If it has arguments: where they start in Body::Arguments.
  int64_t Number = 0;
  Name Label;
  Location Where;
  /// For Constant, and for the extent of an array's Slot or Global: the names
  /// that it is written with.
  Provenance From;

  bool isSigned() const { return Type.isSigned(); }
  bool isPointer() const { return Type.isPointer(); }
  bool isBitField() const { return FirstBit != 0; }
  bool is(BinaryOperator Wanted) const {
    return Op == Opcode::Binary && binaryOperator() == Wanted;
  }
  BinaryOperator binaryOperator() const {
    return static_cast<BinaryOperator>(Number);
  }
  /// The value of a Constant.
  Wide constant() const { return Type ? wrap(Number, Type) : Number; }

  bool isCall() const { return Op >= Opcode::Call && Op <= Opcode::Launch; }
  bool hasArguments() const {
    return Op >= Opcode::Call && Op <= Opcode::Effect;
  }
  /// Whether Label is the key of a symbol that the linker must find.
  bool usesSymbol() const {
    return Op == Opcode::Call || (Op >= Opcode::Global && Op <= Opcode::VTable);
  }
};

struct Argument {
  Register Value = NoRegister;
  /// Not zero for an object passed by value; Value is its address.
  uint32_t ObjectSize = 0;
  /// A pointer or reference through which the callee promises not to write.
  bool PointsToConst = false;
  /// It points to an array, whose element PointeeSize is of.
  bool PointsToRow = false;
  /// The size of what a pointer points to, before any cast to `void *`.
  uint32_t PointeeSize = 0;
  /// For a pointer to a pointer, the size of what that one points to.
  uint32_t InnerSize = 0;
  /// For a reference, or the object of a member function, the size of that.
  uint32_t ReferentSize = 0;
  /// For `&x.member` or an array that is named: the size of that part.
  uint32_t NamedSize = 0;

  void fields(auto &Visit) {
    Visit(Value, ObjectSize, PointsToConst, PointsToRow, PointeeSize, InnerSize,
          ReferentSize, NamedSize);
  }
};

/// The instructions [Begin, End). Control goes on to Next[0], or to Next[1] if
/// there is one and Condition is zero. With no successor and no Return, the
/// path ends: a throw, or a call that does not return.
struct Block {
  uint32_t Begin = 0;
  uint32_t End = 0;
  Register Condition = NoRegister;
  std::array<BlockId, 2> Next = {NoBlock, NoBlock};
  /// There is no condition, and Next[1] is where an exception leads.
  bool MayThrow = false;

  void fields(auto &Visit) {
    Visit(Begin, End, Condition, Next[0], Next[1], MayThrow);
  }
};

/// A function, or a variable's initialiser. Blocks are in source order, so the
/// first is the entry and only loops and gotos lead backwards.
struct Body {
  std::vector<Instruction> Instructions;
  std::vector<Argument> Arguments;
  std::vector<Block> Blocks;
  std::vector<Name> Parameters;
  std::vector<AsmStatement> Asm;
  uint32_t LocalCount = 0;

  bool empty() const { return Blocks.empty(); }
  ScalarType typeOf(Register R) const {
    if (R == NoRegister)
      return {};
    const Instruction &I = Instructions[R];
    return I.Op == Opcode::Binary && isComparison(I.binaryOperator())
               ? ScalarType::boolean()
               : I.Type;
  }
  bool returnsFrom(const Block &B) const {
    return B.Begin != B.End && Instructions[B.End - 1].Op == Opcode::Return;
  }
  ArrayRef<Argument> argumentsOf(const Instruction &I) const {
    return ArrayRef(Arguments).slice(I.Number, I.Size);
  }
};

} // namespace culint

#endif
