// A finding's witness as plain data: enough to call the project's code with it.

#ifndef CULINT_HOST_WITNESSRECORD_H
#define CULINT_HOST_WITNESSRECORD_H

#include "IR/ScalarType.h"
#include "Support/Name.h"

#include <optional>
#include <string>
#include <vector>

namespace culint {

struct WitnessRecord {
  static constexpr int64_t UnknownSharedBytes = -1;

  struct Buffer {
    /// None if the code does not show it.
    std::optional<int64_t> Bytes;
    /// What kernels read from it; none if they read no numbers.
    ScalarType ReadAs;

    void fields(auto &Visit) { Visit(Bytes, ReadAs); }
  };

  /// A number or a pointer: a whole argument, or a member of one.
  struct Scalar {
    /// In bytes, within the argument.
    uint32_t At = 0;
    ScalarType Type;
    /// The number's bits, or the pointer's offset into that one of Buffers.
    int64_t Bits = 0;
    std::optional<uint32_t> Into;

    void fields(auto &Visit) { Visit(At, Type, Bits, Into); }
  };

  struct Argument {
    Name Spelling;
    /// Zero unless it is an object, whose other bytes are then zero.
    uint32_t ObjectBytes = 0;
    std::vector<Scalar> Parts;

    void fields(auto &Visit) { Visit(Spelling, ObjectBytes, Parts); }
  };

  /// Tells one unit of the build from the others.
  struct UnitName {
    Name Source, Object;

    void fields(auto &Visit) { Visit(Source, Object); }
  };

  struct Invocation {
    Name Key, Spelling;
    UnitName In;
    /// None if they cannot be made up.
    std::optional<std::vector<Argument>> Arguments;

    void fields(auto &Visit) { Visit(Key, Spelling, In, Arguments); }
  };

  /// An argument that Python gives: a tensor, a number, or else `None`.
  struct PythonArgument {
    Name Spelling;
    std::optional<Scalar> Number;
    /// Of a tensor, as `torch` calls it: "float32".
    Name ElementType;
    std::vector<int64_t> Sizes;
    /// The fault is past this tensor's end. The code does not show how far the
    /// others reach.
    bool IsExact = false;

    void fields(auto &Visit) {
      Visit(Spelling, Number, ElementType, Sizes, IsExact);
    }
  };

  struct PythonCall {
    /// The name under which the function is bound.
    Name Function;
    std::vector<PythonArgument> Arguments;

    void fields(auto &Visit) { Visit(Function, Arguments); }
  };

  /// What it takes to build the program or the library.
  struct Target {
    /// Empty if there are too many, or some are missing.
    std::vector<UnitName> Units;
    /// The toolkit's libraries that these call, as `-l` takes them.
    std::vector<std::string> Libraries;
    bool NeedsOtherLibraries = false, ReadsFiles = false;
    /// What Python imports it as, if anything.
    Name PythonModule;

    void fields(auto &Visit) {
      Visit(Units, Libraries, NeedsOtherLibraries, ReadsFiles, PythonModule);
    }
  };

  /// The arguments of `main`, if it starts there and needs no other input.
  std::optional<std::vector<std::string>> CommandLine;
  /// Else the function that it starts from; and the kernel that it comes to.
  std::optional<Invocation> Entry, Kernel;
  /// The same call of Entry, if Python can make it.
  std::optional<PythonCall> FromPython;
  /// The grid and the block by axis, and the shared bytes.
  std::vector<int64_t> Shape;
  std::vector<Buffer> Buffers;
  /// What an index from memory has to be, and the memory that the fault needs.
  int64_t Datum = 0, MinBytes = 0;
  /// The axis along which a grid is too small.
  uint32_t Axis = 0;
  /// The kernel's argument that points to the buffer of a race.
  std::optional<uint32_t> RacingArgument;

  Target Whole;
  /// The kernel has a loop that is not known to end; and some kernel of the
  /// program waits in a loop for another thread.
  bool MayNotEnd = false, MayWait = false;

  void fields(auto &Visit) {
    Visit(CommandLine, Entry, Kernel, FromPython, Shape, Buffers, Datum,
          MinBytes, Axis, RacingArgument, Whole, MayNotEnd, MayWait);
  }
};

} // namespace culint

#endif
