#ifndef CULINT_PROGRAM_STREAMORDER_H
#define CULINT_PROGRAM_STREAMORDER_H

#include "Program/Work.h"

namespace culint {

/// The work that may still be running at one point of the host's program, and
/// what is bound to come after each piece. Any path that orders two things
/// counts, so what is left unordered is so on all paths. Copies share all.
class StreamOrder {
public:
  struct Pending {
    const Work *What = nullptr;
    /// Names the instruction and the calls that lead to it. Of the work that a
    /// loop starts there, only the latest is kept.
    unsigned Site = 0;
    /// Grows with each piece of work that the analysis meets.
    unsigned Serial = 0;
    /// What is put in these from now on comes after it.
    QueueSet Followers = 0;
    /// A loop that starts it is worth another pass.
    bool MayMatter = true;
    /// An earlier pass's work from this site has been waited for.
    bool IsLapped = false;
    /// The loop that runs now waits for it, so only the first pass meets it.
    bool IsAwaitedInLoop = false;
    /// Unless null, an earlier pass of the loop that ends here started it.
    const Block *CarriedUntil = nullptr;
    const Step *WrongWait = nullptr;

    /// Unless null, only some paths start it, as far as this block: the end of
    /// the loop that it is in, or else Never.
    const Block *DoubtfulUntil = nullptr;
    /// A later branch, which may well be the one that leaves it out, and a bit
    /// for each of its sides that leads here.
    const Block *Guard = nullptr;
    uint8_t Sides = 0;

    /// Whether \p Own, one of its uses, can be shown to be under way.
    bool isShown(const BufferUse &Own) const;
  };
  static const Block Never;

  ArrayRef<Pending> pending() const { return get().All; }

  void start(Pending New, bool HasStartedBefore);
  /// What \p Of come after, \p By now come after too.
  void extend(QueueSet Of, QueueSet By);
  /// The host waits for \p Queues, in the call \p At if that is worth a note.
  void wait(QueueSet Queues, const Step *At = nullptr);
  /// Drops the work on what an allocation gave the last time.
  void retire(const Object &Buffer);

  /// The streams whose work goes into a graph, on any path.
  QueueSet capturing() const { return get().Capturing; }
  void setCapturing(QueueSet Streams) { edit().Capturing = Streams; }

  /// Whether cudaHostRegister has pinned \p Buffer, on all paths.
  bool isRegistered(const Object &Buffer) const {
    return llvm::is_contained(get().Registered, &Buffer);
  }
  void setRegistered(const Object &Buffer, bool IsRegistered);

  bool hasDoubts() const;
  void takeSide(const Block &Branch, unsigned Side);
  void reach(const Block &Next);
  /// If \p Other comes round a loop, \p LoopEnd is where that is left. Returns
  /// whether another pass could tell more.
  bool join(const StreamOrder &Other, const Block *LoopEnd);

private:
  struct Data {
    SmallVector<Pending, 0> All;
    /// Tells work that a path has waited for from work that it never started.
    unsigned LastWaited = 0;
    QueueSet Capturing = 0;
    SmallVector<const Object *, 0> Registered;
  };

  const Data &get() const;
  Data &edit();
  void drop(function_ref<bool(const Pending &)> IsOver);
  void change(function_ref<bool(const Pending &)> Needs,
              function_ref<void(Pending &)> Change);

  std::shared_ptr<Data> Shared;
};

} // namespace culint

#endif
