// The small IR that every flow analysis runs on.
//
// Memory is untyped and addressed in bytes, so that memcpy, unions and type
// erasure need no special case. An object of class or array type is never a
// value: it is built in place, and passed and returned by address.

#ifndef CULINT_FACTS_IR_H
#define CULINT_FACTS_IR_H

#include "Facts/Asm.h"
#include "Facts/Provenance.h"

#include <array>
#include <vector>

namespace culint {

/// A value, named by the index of the instruction that makes it. NoRegister
/// stands for any value that is not modelled, such as a float.
using Register = uint32_t;
inline constexpr Register NoRegister = ~0U;
using BlockId = uint32_t;
inline constexpr BlockId NoBlock = ~0U;

enum class Opcode : uint8_t {
  NewLocal,  ///< Local Number is declared, and holds nothing yet.
  Constant,  ///< The integer Number, a count of sizeof Size if that is set.
  Parameter, ///< Parameter Number; `this` is the first. Size is an object's.
  Result,    ///< The address of the returned object or initialised variable.
  Slot,      ///< The address of Number bytes of stack, for variable Label.
  Text,      ///< The address of a string literal.
  Global,    ///< The address of variable Label.
  Function,  ///< The address of function Label, on the side that runs this.
  VTable,    ///< Table Label, for the base class at offset Number.
  Field,     ///< A plus Number bytes, to member Label; Size aligns its class.
  Element,   ///< A plus B times Number bytes, in an array of Size (0: unknown).
  VirtualBase,  ///< The virtual base Label of the object at A.
  Load,         ///< Size bytes at A, aligned to Number.
  Store,        ///< B to Size bytes at A, aligned to Number.
  Copy,         ///< Number bytes from B to A, both aligned to Size.
  Clear,        ///< Zeroes Number bytes at A.
  GetLocal,     ///< Local Number, which no pointer can reach.
  SetLocal,     ///< A to local Number, called Label.
  Binary,       ///< Operator Number on A and B, in Size bits (0: floats).
  Convert,      ///< Integer A as one of Size bits (0: inexactly).
  Call,         ///< Of function Label.
  CallIndirect, ///< Of the function at A.
  CallVirtual,  ///< Of the first argument's override of Label.
  Launch,       ///< Of the kernel at A, by any wrapper Label; see below.
  Asm,          ///< One of Body::Asm.
  Return,       ///< A, if any.
};

enum class BinaryOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
};

/// A Launch's first arguments: grid, block, dynamic shared memory and stream.
inline constexpr unsigned LaunchConfigSize = 4;

struct Instruction {
  Opcode Op = Opcode::NewLocal;
  /// For Binary and Convert, that it is signed; for a parameter, a load or a
  /// store, that it is of a pointer; for Element, that it is a subscript;
  /// for Field, that it may be less aligned than its type.
  bool Flag = false;
  /// For Element, of what is pointed to; for Constant, of its sizeof's type,
  /// or with no Size that it comes of a sizeof but may not count bytes.
  bool IsFloating = false;
  /// For a load or a store.
  bool IsVolatile = false;
  /// For calls, Launch and Asm: the number of arguments.
  uint32_t Size = 0;
  Register A = NoRegister;
  /// For calls: the address of the result, if it is an object.
  Register B = NoRegister;
  /// For calls, Launch and Asm: where the arguments start in Body::Arguments.
  int64_t Number = 0;
  Name Label;
  Location Where;
  /// For Constant, and for the extent of an array's Slot or Global: the names
  /// that it is written with.
  Provenance From;

  bool isSigned() const { return Flag; }
  bool isPointer() const { return Flag; }
  bool isSubscript() const { return Flag; }
  bool isPacked() const { return Flag; }

  bool isCall() const { return Op >= Opcode::Call && Op <= Opcode::Launch; }
  bool hasArguments() const { return isCall() || Op == Opcode::Asm; }
  /// Whether Label is the key of a symbol that the linker must find.
  bool usesSymbol() const {
    return Op == Opcode::Call || (Op >= Opcode::Global && Op <= Opcode::VTable);
  }

  void fields(auto &Visit) {
    Visit(Op, Flag, IsFloating, IsVolatile, Size, A, B, Number, Label, Where,
          From);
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

  void fields(auto &Visit) {
    Visit(Value, ObjectSize, PointsToConst, PointsToRow, PointeeSize, InnerSize,
          ReferentSize);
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

  void fields(auto &Visit) { Visit(Begin, End, Condition, Next[0], Next[1]); }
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
  ArrayRef<Argument> argumentsOf(const Instruction &I) const {
    return ArrayRef(Arguments).slice(I.Number, I.Size);
  }

  void fields(auto &Visit) {
    Visit(Instructions, Arguments, Blocks, Parameters, Asm, LocalCount);
  }
};

} // namespace culint

#endif
