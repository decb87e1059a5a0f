#ifndef CULINT_HOST_STREAMS_H
#define CULINT_HOST_STREAMS_H

#include "Exec/Machine.h"
#include "Host/Flow.h"
#include "Host/Handles.h"
#include "Host/StreamOrder.h"

namespace culint {

/// What the host's calls do to streams, events and graphs, and where the uses
/// of buffers by their work clash.
class Streams {
public:
  Streams(Machine &M, ArrayRef<FlowObserver *> Observers)
      : Order(M.Terms, M.Now.Extra), M(M), Observers(Observers) {}

  /// Gives the handle that \p E makes, if it makes one.
  std::optional<Value> onEffect(const EffectCall &E);
  void onUnknownCode(bool MayWait, ArrayRef<Passed> Given);
  void onHostRead(const MemoryUse &Read);
  void onKernel(const Launch &How, std::vector<BufferUse> Uses);

  /// The buffers that the latest kernel in \p Handle writes; none if no such
  /// kernel is known.
  std::optional<ArrayRef<const Region *>> lastWrittenIn(const Value &Handle);

  /// \p Given, with null as the running code means it.
  Value streamHandle(const Value &Given, Name Callee);
  Stream streamOf(const Value &Handle) const {
    return Made.stream(Handle, M.Terms);
  }
  /// None unless it is of one buffer, which can be told from others.
  std::optional<BufferUse> bufferUse(const MemoryUse &Used);
  /// Adds \p New unless \p Uses has its like.
  static void addUse(std::vector<BufferUse> &Uses,
                     const std::optional<BufferUse> &New);

  StreamOrder Order;

private:
  Value newHandle(const EffectCall &E);
  void enqueue(const Stream &On);
  void waitFor(QueueSet Queues, Name By);
  void orderEvent(const EffectCall &E, const Stream &On);
  Value endCapture(const Stream &On, const EffectCall &E);
  void launchGraph(const Stream &On, const Value &Handle, Name By);
  void startTransfer(const EffectCall &E, const Stream &On);
  /// For the effects of a library's work, of which the last submits it.
  void noteOperand(const EffectCall &E);
  void submit(const Stream &On, Name By);
  void startWork(Work New);
  const Work &keep(Work New);
  void tellOfWork(const Work &What, bool IsDropped);
  bool isSharedWithHost(const Region &Buffer);
  /// Tells the observers of each of \p Found, until one is reported.
  void tell(std::vector<Conflict> Found,
            bool (FlowObserver::*Event)(const Conflict &));

  Machine &M;
  ArrayRef<FlowObserver *> Observers;
  Handles Made;
  /// The one that a library of tensors has the work of its caller in.
  std::optional<Value> Current;
  /// Of the library's work that is yet to be submitted; and whether the host
  /// gets a result of it.
  std::vector<BufferUse> Operands;
  bool ReturnsResult = false;
  std::deque<Work> Works;
  /// A handle's region is the same in each pass over a loop, which so settles.
  DenseMap<uint64_t, Region *> Repeated;
};

} // namespace culint

#endif
