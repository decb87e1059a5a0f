#ifndef CULINT_HOST_HANDLES_H
#define CULINT_HOST_HANDLES_H

#include "Host/Work.h"

namespace culint {

/// The streams, events and graphs that one walk has seen made.
class Handles {
public:
  /// The values of cudaStreamLegacy and cudaStreamPerThread.
  static constexpr int64_t Legacy = 1, PerThread = 2;

  void addStream(const Region &Handle, bool IsNonBlocking);
  void addEvent(const Region &Handle) { Events |= add(Handle); }

  /// Null is the legacy stream.
  Stream stream(const Value &Handle, TermPool &Terms) const;
  /// Each stream or event that it may be; none if that is not known.
  std::optional<QueueSet> queuesOf(const Value &Handle) const;

  /// The streams that may take turns with the legacy stream.
  const QueueSet &blocking() const { return Blocking; }
  const QueueSet &events() const { return Events; }

  struct Graph {
    std::vector<BufferUse> Uses;
    bool HasEvents = false;
  };
  DenseMap<const Region *, Graph> Graphs;
  /// One that has begun and not ended.
  struct Capture {
    /// The streams that have joined it, and the events recorded in those.
    QueueSet Streams, Events;
    Graph Captured;
  };
  std::vector<Capture> Captures;

private:
  QueueSet add(const Region &Handle);

  DenseMap<const Region *, unsigned> Queues;
  QueueSet Blocking = QueueSet::of(QueueSet::PerThread);
  QueueSet Events = QueueSet::of(QueueSet::OtherEvents);
};

} // namespace culint

#endif
