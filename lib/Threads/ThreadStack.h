#ifndef CULINT_THREADS_THREADSTACK_H
#define CULINT_THREADS_THREADSTACK_H

#include "Threads/Forms.h"

namespace culint {

/// What the threads hold in their own memory. All the rest of it is opaque.
class ThreadStack {
public:
  /// Bytes of an object, at offsets that are the same in all threads.
  struct Place {
    ObjectId Object = 0;
    int64_t Begin = 0, End = 0;
  };

  Form read(Place From, Forms &Numbers) const;
  void write(Place To, const Form &Value);
  void copy(Place To, Place From);
  void forgetIf(function_ref<bool(ObjectId)> IsStale);
  /// Forgets \p First and all later objects.
  void release(ObjectId First);

  /// \p Join makes one value of two that differ.
  void join(const ThreadStack &Other,
            function_ref<Form(const Form &, const Form &)> Join);

  size_t size() const { return Cells.size(); }

private:
  struct Cell : Place {
    /// Where Holds was written, of which later writes may have left only part.
    int64_t Start = 0, Size = 0;
    Form Holds;
  };

  /// The index of the first cell that ends after \p Where begins.
  size_t find(Place Where) const;
  /// Returns the index at which a cell for \p Where belongs.
  size_t erase(Place Where);

  /// In order, and disjoint.
  std::vector<Cell> Cells;
};

} // namespace culint

#endif
