#ifndef CULINT_SYMBOLIC_CAUSE_H
#define CULINT_SYMBOLIC_CAUSE_H

#include "IR/Location.h"

namespace culint {

/// Why a value is not known. Each way of giving up has one, which `--coverage`
/// counts.
enum class Reason : uint8_t {
  /// It comes of code that is not in the build, or of a library with no model.
  UnseenCode,
  /// A call through a pointer, or a virtual call, whose target is not known.
  UnknownCallee,
  /// A pointer or a number that a caller outside the build gives.
  Caller,
  /// The function is analysed alone, since its callers could not be followed.
  NoContext,
  Budget,
  Recursion,
  /// A loop changes it, other than by a fixed step.
  Loop,
  /// It is one of several elements that differ.
  Element,
  /// A global variable that other code may have set.
  Global,
  /// Another thread may have written it.
  OtherThread,
  /// It is the program's data, such as an element of a kernel's input.
  Data,
  Uninitialised,
  /// An operation that is not modelled, or a term that has grown too large.
  Arithmetic,
  /// It is right on some paths and wrong on others, which cannot be told apart.
  Branch,
  /// Only inputs other than the program's own would reach the fault.
  LargeInput,
  /// Neither a proof nor a witness was found.
  Undecided,
  /// A witness was found, but its replay did not come to the fault.
  ReplayFailed,
};

struct Cause {
  Reason Is = Reason::Arithmetic;
  /// The function or variable that it is about, if any.
  Name Subject;
  Location Where;

  void fields(auto &Visit) { Visit(Is, Subject, Where); }
};

} // namespace culint

#endif
