#ifndef CULINT_HOST_STREAMORDER_H
#define CULINT_HOST_STREAMORDER_H

#include "Host/Work.h"

namespace culint {

/// The work that may still be running at one point of the host's program, and
/// what happens after each piece. Any path that orders two things counts, so
/// what is left unordered is so on all paths.
struct EnvironmentState {
  struct Pending {
    const Work *What = nullptr;
    /// Grows with each piece of work that the walk meets.
    unsigned Serial = 0;
    /// What is put in these from now on happens after it.
    QueueSet HappensBefore;
    const Step *WrongWait = nullptr;
    /// What holds if it is still under way; null for nothing.
    const Term *While = nullptr;
    /// Its device, unless work on another may wait for it.
    std::optional<int64_t> Device;
  };

  const Pending *find(unsigned Serial) const;

  /// By serial.
  std::vector<Pending> All;
  /// Tells work that a path has waited for from work that it never started.
  unsigned LastWaited = 0;
  /// The streams whose work goes into a graph, on any path.
  QueueSet Capturing;
  /// The current device, if it is known.
  std::optional<int64_t> Device;
};

/// Changes the EnvironmentState of a path, which \p Now points to.
class StreamOrder {
public:
  using State = EnvironmentState;
  using Pending = State::Pending;

  StreamOrder(TermPool &Terms, const State *&Now) : Terms(Terms), Now(Now) {}

  ArrayRef<Pending> pending() const { return get(Now).All; }
  const QueueSet &capturing() const { return get(Now).Capturing; }
  void setCapturing(const QueueSet &Streams) { edit().Capturing = Streams; }

  std::optional<int64_t> device() const { return get(Now).Device; }
  void setDevice(std::optional<int64_t> Number) {
    if (Number != device())
      edit().Device = Number;
  }

  /// Returns the oldest work, if that has had to make room.
  const Work *start(const Work &New);
  /// What \p Of happen after, \p By now happen after too.
  void extend(const QueueSet &Of, const QueueSet &By);
  /// The host waits for \p Queues, in the call \p At if that is worth a note.
  void wait(const QueueSet &Queues, const Step *At = nullptr);
  /// The host waits for all work on the current device.
  void waitForDevice(const Step *At);

  // As in Environment.
  const State *join(const State *First, const State *Second);
  const State *widen(const State *Head, const State *Back, const Term *Counter);
  const State *leaveLoop(const State *Exit, const State *Back,
                         const Term *Counter, const Term *Trips);

private:
  static const State &get(const State *Of);
  State &edit();
  void restrict(Pending &Each, const Term *While);
  static void drop(State &From, function_ref<bool(const Pending &)> IsOver);

  TermPool &Terms;
  const State *&Now;
  std::deque<State> States;
  unsigned LastSerial = 0;
};

} // namespace culint

#endif
