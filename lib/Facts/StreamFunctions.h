// What library functions do to the order of work.

#ifndef CULINT_FACTS_STREAMFUNCTIONS_H
#define CULINT_FACTS_STREAMFUNCTIONS_H

#include "Support/Name.h"

#include <cstdint>

namespace culint {

inline constexpr uint8_t NoArgument = UINT8_MAX;

/// In terms of the arguments Stream, First, Second and Third.
enum class StreamRole : uint8_t {
  /// May make the host wait for any work. So does all that the table lacks.
  MayWait,
  Harmless,
  /// Reads at First and Second, at least Third bytes.
  Reads,
  /// Stores a new handle at its first argument. A stream's flags are First.
  CreatesStream,
  CreatesEvent,
  /// Puts work in Stream whose use of memory is not known.
  Enqueues,
  /// Writes at least Third bytes at First, from Second. For a KnownFunction,
  /// that names the arguments. An array is NoArgument.
  Copies,
  Fills,
  /// Frees First when Stream comes to it.
  Frees,
  /// Of the event First.
  Records,
  MakesStreamWait,
  WaitsForEvent,
  /// A query counts, since the program may go by its answer.
  WaitsForStream,
  /// Pins the memory at First, or no longer.
  Registers,
  Unregisters,
  BeginsCapture,
  /// Stores the graph at First.
  EndsCapture,
  /// Stores at First what runs the graph Second.
  Instantiates,
  /// Runs the graph First.
  LaunchesGraph,
};

/// Where a structure says what a copy reads and writes, in bytes.
struct CopyParameters {
  struct End {
    /// Of Axes words, which are all zero if the copy starts at the pointer.
    uint8_t Position;
    uint8_t Pointer;
    /// The driver's structures have a CUmemorytype just before two pointers.
    bool HasType;
  };
  uint8_t Axes;
  End From, To;
  /// Of the cudaMemcpyKind; zero if there is none.
  uint8_t Kind = 0;
};

struct StreamFunction {
  /// Patterns as in a KnownFunction, with spaces between.
  StringLiteral Names;
  StreamRole Does;
  /// With none it uses the default stream, and may wait for it.
  uint8_t Stream = NoArgument;
  uint8_t First = NoArgument, Second = NoArgument, Third = NoArgument;
  /// Of the structure at its first argument, if that describes the copy.
  const CopyParameters *Parameters = nullptr;
};

const StreamFunction &findStreamFunction(Name LibraryName);

/// Whether it is a container's member that only finds or counts elements.
bool isElementAccess(StringRef LibraryName);

/// Whether the headers have renamed it for per-thread default streams.
bool isPerThreadVariant(StringRef LibraryName);

/// Whether the compiler's \p Flag turns per-thread default streams on.
bool selectsPerThreadStreams(StringRef Flag);

} // namespace culint

#endif
