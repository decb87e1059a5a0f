#ifndef CULINT_EXEC_GLOBALS_H
#define CULINT_EXEC_GLOBALS_H

#include "Exec/Value.h"

namespace culint {

struct Machine;

/// The regions of global variables, functions, virtual tables and literals.
/// Each is made when it is first named.
class Globals {
public:
  explicit Globals(Machine &M) : M(M) {}

  /// Null if \p Variable is a library's, or is not defined.
  Region *variable(Definition Variable);
  Region &code(Definition FunctionOrTable);
  Region &text(const Instruction &Literal);

  /// The project's code has run unseen, and may have set any variable.
  void havoc(const Cause &Why);
  /// Likewise a kernel.
  void havocOnDevice(const Cause &Why);

  /// Each variable that has not been named yet still has its initial value.
  bool AreFresh = false;

private:
  void initialise(Region &Variable);

  Machine &M;
  DenseMap<std::pair<const Module *, Name>, Region *> Named;
  DenseMap<const Instruction *, Region *> Literals;
  std::vector<Region *> Mutable;
};

} // namespace culint

#endif
