// What the flow analysis knows about one scalar, and how it came to be there.

#ifndef CULINT_PROGRAM_VALUE_H
#define CULINT_PROGRAM_VALUE_H

#include "Facts/KnownFunctions.h"
#include "Program/Module.h"

#include "llvm/Support/Allocator.h"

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
  /// How many undecided branches the run had taken by then.
  uint32_t Forks = 0;
};

struct Object;

/// When a value that is not known is its Sample.
enum class Sampling : uint8_t {
  None,
  /// In the first thread of a kernel, and the first pass of that one's loops.
  FirstThread,
  /// Only in the first pass of the host's loops as well.
  FirstPass,
};

/// Where the constants in a number were written.
struct NumberSource {
  static constexpr uint8_t NoDepth = UINT8_MAX;

  Provenance From;
  /// The depth of the outermost call whose code has one of them, and of the one
  /// that has its `sizeof`. Calls further out have no part in the number.
  uint8_t Depth = NoDepth, UnitDepth = NoDepth;
  /// It has two factors that are a `sizeof` above 1, or counts the elements of
  /// a container whose size has.
  bool IsScaledTwice = false;

  NumberSource operator+(const NumberSource &Other) const {
    return {From + Other.From, std::min(Depth, Other.Depth),
            std::min(UnitDepth, Other.UnitDepth),
            IsScaledTwice || Other.IsScaledTwice};
  }
};

struct Value {
  enum class Kind : uint8_t {
    /// Nothing has been stored yet. It gives way to any other value.
    Unset,
    /// Two with the same Number, if it is not zero, are the same number.
    Unknown,
    Integer,
    /// Number bytes into Target, plus any multiple of Stride below Count.
    Address,
    /// Of function Named, or of class Named's table for the base at Number.
    Function,
    VTable,
    /// One of Number others.
    Choice,
  };

  Kind K = Kind::Unknown;
  /// The side whose code took the address.
  Side Taken = Side::Host;
  /// Unless Unknown, the address is not generic but an offset into this
  /// memory, as `cvta` gives. It then fits in 32 bits.
  Memory Window = Memory::Unknown;
  Sampling Sampled = Sampling::None;
  /// For an address, see Kind::Address; for a number, byteUnit().
  uint32_t Stride = 0;
  /// Zero for no bound in either direction.
  uint32_t Count = 0;
  /// One number or offset that it does take. That shows two accesses to meet,
  /// where all that they may touch could not.
  uint32_t Sample : 31 = 0;
  /// Target has twins, and this was read from the start of their array in the
  /// first pass of a loop.
  bool IsFirstTwin : 1 = false;
  int64_t Number = 0;
  union {
    Object *Target = nullptr;
    const Symbol *Named;
    const Value *Options;
  };
  /// The unit that took the address of a function or a table.
  const Module *In = nullptr;
  const Step *Trace = nullptr;
  NumberSource Source;

  static Value unset() { return of(Kind::Unset); }
  static Value integer(int64_t Number) { return of(Kind::Integer, Number); }
  static Value of(Kind K, int64_t Number = 0) {
    Value V;
    V.K = K;
    V.Number = Number;
    return V;
  }

  bool is(Kind Wanted) const { return K == Wanted; }
  bool isNull() const { return is(Kind::Integer) && Number == 0; }
  /// Whether it may be the address of anything that is followed.
  bool isPointer() const { return K >= Kind::Address; }
  std::optional<int64_t> asInteger() const {
    return is(Kind::Integer) ? std::optional(Number) : std::nullopt;
  }

  /// The first step of its trace; null if it has none.
  const Step *origin() const {
    const Step *First = Trace;
    while (First && First->Previous)
      First = First->Previous;
    return First;
  }

  /// The number or the offset if that is known, or else Sample.
  std::optional<int64_t> sample() const {
    if (is(Kind::Integer) || (is(Kind::Address) && Stride == 0))
      return Number;
    return Sampled == Sampling::None ? std::nullopt
                                     : std::optional<int64_t>(Sample);
  }
  void setSample(std::optional<int64_t> Case, Sampling When) {
    bool Fits = Case && *Case >= 0 && *Case <= INT32_MAX;
    Sampled = Fits ? std::max(When, Sampling::FirstThread) : Sampling::None;
    Sample = Fits ? *Case : 0;
  }
  static Value sampled(std::optional<int64_t> Case, Sampling When) {
    Value V;
    V.setSample(Case, When);
    return V;
  }

  /// If it is a count of bytes: the `sizeof` that it was multiplied by, or
  /// Pitch. An Unknown's Number then stands for the count of elements.
  uint32_t byteUnit() const { return isPointer() ? 0 : Stride & ~OfFloats; }
  static constexpr uint32_t Pitch = INT32_MAX;
  /// Set in Stride beside the unit, if that is of a floating-point type.
  static constexpr uint32_t OfFloats = 1U << 31;
  /// The Stride of `8 * sizeof(T)` or `bytes / 4`, which may count bits, bytes
  /// or elements, and so is no proof of any.
  static constexpr uint32_t UnitInDoubt = OfFloats;
  /// Whether this is the number of elements in \p Bytes, not multiplied yet.
  bool countsElementsOf(const Value &Bytes, uint32_t ElementSize) const;

  /// Each thing that it may be; none is a Choice.
  ArrayRef<Value> options() const {
    return is(Kind::Choice) ? ArrayRef(Options, Number) : ArrayRef(*this);
  }
  /// One of its options if all but null satisfy \p Holds. A value of mixed or
  /// unknown origin proves nothing.
  const Value *ifAlways(function_ref<bool(const Value &)> Holds) const;

  /// Traces, sources and samples do not count.
  bool operator==(const Value &Other) const;
};

/// A variable or an allocation.
struct Object {
  Memory In = Memory::Unknown;
  /// If it is a global variable.
  Definition Variable;
  /// Its size, as it was asked for.
  Value Bytes;
  /// Its place in a Store, while it lives.
  std::optional<unsigned> Index;
  /// It stands for each block that a loop allocates, so a write may miss.
  bool IsMany = false;
  /// Several of those blocks may be alive at once.
  bool HasTwins = false;
  bool IsFreed = false;
  /// Its allocator has chosen a pitch for its rows.
  bool HasPitch = false;
  /// A pointer that is no longer followed may change it at any time.
  bool IsLost = false;
  /// It has been given to cudaHostRegister, or to code that may have done so.
  bool MayBeRegistered = false;
  /// What was done with it before this run began is not known.
  bool IsOlder = false;
  /// The program has looked at the bits of an address in it, and may go by
  /// their alignment.
  bool IsInspected = false;
  /// Code that is not followed has been allowed to write to it.
  bool MayBeFilled = false;

  bool isPageable() const {
    return In >= Memory::HostStack && In <= Memory::HostStatic;
  }
  /// What a container's size() gives for it, with the size of an element as
  /// Count.
  Value elementCount(uint32_t ElementSize) const {
    Value V = Value::of(Value::Kind::Unknown, reinterpret_cast<intptr_t>(this));
    V.Count = ElementSize;
    V.Source.IsScaledTwice = Bytes.Source.IsScaledTwice;
    return V;
  }
};

/// Owns the steps and choices of one run of the analysis.
class ValuePool {
public:
  /// What becomes of two offsets into one object. Loops settle only because
  /// they are widened where paths meet.
  enum class Offsets : uint8_t { Widen, KeepBounds };
  Value join(const Value &A, const Value &B, Offsets How = Offsets::Widen);
  /// \p V with \p Change applied to each option that is a pointer.
  Value map(const Value &V, function_ref<void(Value &)> Change);
  Value withStep(const Value &V, Step Next);
  /// \p Address plus \p Index times \p Stride, in an array of \p Count.
  Value advance(const Value &Address, const Value &Index, int64_t Stride,
                uint32_t Count = 0);
  Value offset(const Value &Address, int64_t Bytes) {
    return advance(Address, Value::integer(Bytes), 1);
  }

  Object *newObject(Memory In) { return keep(Object{In}); }
  template <class T> T *keep(const T &Plain) { return new (Arena) T(Plain); }
  template <class T> ArrayRef<T> keepAll(ArrayRef<T> Plain) {
    return Plain.copy(Arena);
  }

private:
  Value choose(ArrayRef<Value> Options);

  llvm::BumpPtrAllocator Arena;
};

/// Gives up on whatever \p V points to.
void lose(const Value &V);

/// The result of a Binary or a Convert.
Value compute(const Instruction &I, const Value &A, const Value &B,
              ValuePool &Pool);

} // namespace culint

#endif
