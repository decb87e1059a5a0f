#ifndef CULINT_PROGRAM_HANDLES_H
#define CULINT_PROGRAM_HANDLES_H

#include "Program/Work.h"

namespace culint {

/// The streams, events and graphs that one run of the analysis has seen made.
/// A handle is the address of an Object, so it goes wherever a pointer can.
class Handles {
public:
  /// The values of cudaStreamLegacy and cudaStreamPerThread.
  static constexpr int64_t Legacy = 1, PerThread = 2;

  void addStream(const Object &Handle, bool IsNonBlocking);
  void addEvent(const Object &Handle) { add(Handle); }

  /// Null is the legacy stream.
  Stream stream(const Value &Handle) const;
  /// Each stream or event that it may be; none if that is not known.
  std::optional<QueueSet> queuesOf(const Value &Handle) const;

  /// The streams that may take turns with the legacy stream.
  QueueSet blocking() const { return Blocking; }
  QueueSet nonBlocking() const { return NonBlocking; }

  struct Graph {
    std::vector<BufferUse> Uses;
    bool HasEvents = false;
  };
  DenseMap<const Object *, Graph> Graphs;
  /// What has been captured so far.
  Graph Captured;

private:
  QueueSet add(const Object &Handle);

  DenseMap<const Object *, QueueSet> Queues;
  /// Zero once the bits have run out; later handles are not known.
  QueueSet Next = OtherEvents << 1;
  QueueSet Blocking = PerThreadQueue;
  QueueSet NonBlocking = 0;
};

} // namespace culint

#endif
