#ifndef CULINT_EXEC_PTXREGISTERS_H
#define CULINT_EXEC_PTXREGISTERS_H

#include "Exec/ValuePool.h"
#include "Ptx/Code.h"

namespace culint {

/// The values of one `asm` statement's registers, instruction by instruction.
/// Where it branches, only the registers that it never writes are known.
class PtxRegisters {
public:
  PtxRegisters(const ptx::Code &Ptx, ValuePool &Pool);

  Value get(const ptx::Register &R) const;
  Value get(const ptx::Argument &A) const;
  void set(const ptx::Register &R, const Value &V) { Values.push_back({R, V}); }

  /// \p V is the value of a scalar result.
  void setResults(const ptx::Instruction &I, const Value &V);
  /// The result of what moves an address about within its object.
  Value compute(const ptx::Instruction &I) const;

private:
  Value advance(const Value &Address, const Value &Bytes) const;

  const ptx::Code &Ptx;
  ValuePool &Pool;
  bool IsStraight;
  SmallVector<std::pair<ptx::Register, Value>, 16> Values;
};

struct Machine;

// PtxThreads.cpp
/// The result of \p I, if it reads a known one such as `%tid.x`.
std::optional<Value> readSpecialRegister(Machine &M, const ptx::Instruction &I);
/// Records how \p I orders threads, and gives its result if another thread has
/// a part in that. It \p IsSure unless a predicate or a branch may skip it.
std::optional<Value> synchronise(Machine &M, const ptx::Instruction &I,
                                 const PtxRegisters &Registers, bool IsSure);
void recordAccess(Machine &M, const ptx::Instruction &I, const ptx::Argument &A,
                  const PtxRegisters &Registers);

} // namespace culint

#endif
