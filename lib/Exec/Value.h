// What the symbolic execution knows about one scalar.

#ifndef CULINT_EXEC_VALUE_H
#define CULINT_EXEC_VALUE_H

#include "Exec/Step.h"
#include "Exec/Units.h"
#include "Link/Module.h"
#include "Symbolic/PathCondition.h"

namespace culint {

class Contents;
struct Region;

/// Bytes of which nothing is known but where they come from. Reading the same
/// place in them twice gives the same free variable.
struct OpaqueSource {
  /// What each of those variables is.
  FreeVariable Gives;
  /// Narrower than a variable's type, if the library promises that.
  Bounds Range;
  /// For an input: what the replay knows it by.
  uint64_t Key = 0;
  /// It is a cudaDeviceProp.
  bool HasProperties = false;
  /// The pointers in it alias nothing, as those of a caller do.
  bool IsFromCaller = false;
  /// No kernel has made it, so each thread reads the same at one offset.
  bool IsOfHost = false;
  /// Where those pointers lead, if that is known.
  Memory PointsInto = Memory::Unknown;
  /// The first of the regions that those pointers have led to.
  mutable Region *FirstChild = nullptr;
};

struct Value {
  enum class Kind : uint8_t {
    /// Nothing has been stored yet. It gives way to any other value.
    Unset,
    /// Bytes of From, if that is set; with Number, those from that offset on.
    Opaque,
    Number,
    /// Number bytes into Target.
    Address,
    /// A points-to set: one of several addresses, null, or an opaque value.
    PointsToSet,
  };

  Kind K = Kind::Unset;
  /// The side whose code took the address.
  Side Taken = Side::Host;
  /// Unless Unknown, the address is not generic but an offset into this
  /// memory, as `cvta` gives. It then fits in 32 bits.
  Memory Window = Memory::Unknown;
  /// For a PointsToSet: each option's Guard holds only if it is that option.
  bool HasExactGuards = false;
  uint32_t OptionCount = 0;
  const Term *Number = nullptr;
  union {
    Region *Target = nullptr;
    const OpaqueSource *From;
    const Value *Options;
  };
  /// For an option: what holds if the PointsToSet is this. Null for nothing.
  const Term *Guard = nullptr;
  const Step *Trace = nullptr;
  /// The bytes of the declared array that the address was made in, if any.
  uint32_t ArrayBegin = 0, ArrayEnd = 0;
  Units Counts;

  static Value opaque(const OpaqueSource *From = nullptr,
                      const Term *Offset = nullptr) {
    Value V{.K = Kind::Opaque, .Number = Offset};
    V.From = From;
    return V;
  }
  static Value number(const Term *Number, const Units &Counts = {}) {
    return {.K = Kind::Number, .Number = Number, .Counts = Counts};
  }

  bool is(Kind Wanted) const { return K == Wanted; }
  bool isNull() const { return is(Kind::Number) && Number->equals(0); }
  /// Whether it may be the address of anything that is followed.
  bool isPointer() const { return K >= Kind::Address; }
  /// Null unless it is a number.
  const Term *term() const { return is(Kind::Number) ? Number : nullptr; }
  std::optional<int64_t> asInteger() const {
    return is(Kind::Number) && Number->isConstant()
               ? std::optional(static_cast<int64_t>(Number->Number))
               : std::nullopt;
  }
  /// Null unless it is an address.
  Region *target() const { return is(Kind::Address) ? Target : nullptr; }
  bool isAtStart() const { return is(Kind::Address) && Number->equals(0); }
  /// The function, or the virtual table, whose address it is; else null.
  const Symbol *function() const;
  const Symbol *table() const;

  /// The first step of its trace; null if it has none.
  const Step *origin() const;

  /// Each thing that it may be; none is a PointsToSet.
  ArrayRef<Value> options() const {
    return is(Kind::PointsToSet) ? ArrayRef(Options, OptionCount)
                                 : ArrayRef(*this);
  }
  /// One of its options if all but null satisfy \p Holds. A value of mixed or
  /// unknown origin proves nothing.
  const Value *ifAlways(function_ref<bool(const Value &)> Holds) const;

  /// Traces, and where constants were written, do not count.
  bool operator==(const Value &Other) const;
};

/// A variable, an allocation, or anything else that has an address. What may
/// differ from path to path is in its Contents.
struct Region {
  enum class Kind : uint8_t {
    Data,
    Function,
    Table,
    /// What an offset from a null pointer points into.
    Null,
    /// A stream, an event or a graph, which so goes wherever a pointer can.
    Handle,
  };

  Kind K = Kind::Data;
  Memory In = Memory::Unknown;
  /// It stands for all the earlier blocks that a loop has allocated at one
  /// place, so a write may miss.
  bool IsSummary = false;
  /// Its allocator has chosen a pitch for its rows.
  bool HasPitch = false;
  /// It has been given to cudaHostRegister, or to code that may have done so.
  bool MayBeRegistered = false;
  /// What was done with it before this walk began is not known.
  bool IsOlder = false;
  /// The program has looked at the bits of an address in it, and may go by
  /// their alignment.
  bool IsInspected = false;
  /// A kernel has been given it as an argument.
  bool IsKernelArgument = false;
  /// It is a handle that stands for all that a loop makes at one place. Each is
  /// set up alike, but destroying one leaves the others.
  bool StandsForMany = false;
  /// The program has to free or destroy it.
  bool IsOwned = false;
  /// It is a handle that may be only the host's, and so no part of a context.
  bool MayOutliveReset = false;
  /// It is allocated in a capture, and so each time that its graph is launched.
  bool IsOfGraph = false;
  /// Code that is not followed has had it, and may have filled, kept or freed
  /// it.
  bool IsHandedOut = false;
  /// It has the elements of a container, whose destructors are not followed.
  bool HasDestructors = false;
  /// It is a tensor's descriptor, which only the models change.
  bool IsDescriptor = false;
  /// It has the elements of a tensor; and of one whose library has a current
  /// stream.
  bool IsOfTensor = false, HasCurrentStream = false;
  /// Why it is not known whether the program loses it, if that is so.
  std::optional<Reason> LeakUnknown;
  /// What kernels read from it; none if they read no numbers.
  ScalarType ReadAs;
  /// Its place in a Store; none if it has no contents, or no longer.
  std::optional<uint32_t> Index;
  /// Counts up as regions are made.
  uint32_t Serial = 0;
  /// Counts the writes by kernels, which need not change its Contents.
  uint32_t DeviceWrites = 0;
  /// What it holds until it is written.
  const Contents *Initial = nullptr;
  /// The size of a variable or a literal, and the names that it is written
  /// with.
  int64_t DeclaredBytes = 0;
  Provenance DeclaredWith;
  /// Of an array on a stack; zero for anything else.
  uint32_t DeclaredAlignment = 0;
  /// The global variable, function or table.
  Definition Variable;
  /// The text of a short literal.
  Name Text;
  /// Its address, if the program was given it by code that is not followed.
  const Term *Base = nullptr;
  /// The allocation's place, or the input that it is; see extendKey().
  uint64_t Key = 0;
  /// What held where it was made.
  PathCondition Born = nullptr;
  /// For a pitched allocation, the bytes of a row that were asked for.
  const Value *RowBytes = nullptr;
  /// The next region that the same OpaqueSource has led to.
  Region *NextChild = nullptr;

  bool isPageable() const {
    return In >= Memory::HostStack && In <= Memory::HostStatic;
  }
  /// Whether code that is not followed leaves it as it is.
  bool isReadOnly() const {
    return IsDescriptor || (Variable && Variable.S->IsConst);
  }
  /// Whether only one thread of a kernel can reach it.
  bool isThreadPrivate() const {
    return In == Memory::DeviceStack || In == Memory::DeviceHeap;
  }
};

} // namespace culint

#endif
