#ifndef CULINT_EXEC_STEP_H
#define CULINT_EXEC_STEP_H

#include "IR/Location.h"

namespace culint {

/// One step of a pointer's way through the program, in the project's own code.
struct Step {
  enum class Kind : uint8_t {
    /// The origin: of function, variable or class Subject, or by allocator
    /// Subject.
    AddressTaken,
    Constructed,
    Allocated,
    /// The origin of a stream or another handle, by function Subject.
    Created,
    /// The call of function Subject that the origin is in.
    InCall,
    /// To function or kernel Subject, as parameter Detail.
    Passed,
    Launched,
    /// In variable or member Subject.
    Stored,
    /// By function Subject, to variable Detail if that is known.
    Copied,
    Returned,
  };
  Kind K;
  Location Where;
  Name Subject;
  Name Detail;
  const Step *Previous = nullptr;
  /// Detail is an object that has the pointer in it.
  bool IsInObject = false;
  /// The pointer was not to the start of its region.
  bool IsInner = false;
};

} // namespace culint

#endif
