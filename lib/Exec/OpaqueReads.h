#ifndef CULINT_EXEC_OPAQUEREADS_H
#define CULINT_EXEC_OPAQUEREADS_H

#include "Exec/MemoryModel.h"
#include "Models/Model.h"

namespace culint {

/// Reads scalars from memory. Where the bytes are opaque, it makes a free
/// variable for them, and for a pointer also the region that it points to.
class OpaqueReads {
public:
  OpaqueReads(ValuePool &Values, PathSolver &Solver, MemoryModel &Regions,
              PathState &Now)
      : Values(Values), Solver(Solver), Regions(Regions), Now(Now) {}

  struct Request {
    ScalarType Type;
    /// Of the memory; zero for as many as the type has.
    int64_t Bits = 0;
    unsigned FirstBit = 0;
    /// The member that is read, and its element. An input is named for it.
    Name Member;
    unsigned Element = 0;
    bool IsElement = false;
  };
  Value load(const Value &Address, const Request &Wanted);

  /// \p V as a value of \p Type. An opaque integer or pointer becomes a new
  /// variable, so that its copies are known to be equal.
  Value typed(const Value &V, ScalarType Type);
  /// Never null. An address gives its bits.
  const Term *termOf(const Value &V, ScalarType Type);
  /// \p V without the options that the path rules out, and with a number as an
  /// address.
  Value asAddress(const Value &V);
  Value feasible(const Value &V);

  /// By extendKey() of each input's source and its offset in bits.
  DenseMap<uint64_t, const Term *> Inputs;
  /// The latest load was of one place, which nothing has written.
  bool WasUnset = false;
  /// The variable that tells whether kernels may use pageable memory.
  const Term *PageableAccess = nullptr;
  /// The same for each request of \p Property.
  const Term *propertyOf(const DeviceProperty &Property);

private:
  Value loadOption(const Value &Option, const Request &Wanted);
  Value materialise(const Value &Fill, const Region &In, const Place &At,
                    const Request &Wanted);
  Value asTyped(const Term *Variable, const OpaqueSource *From, uint64_t Key,
                ScalarType Type);
  Region &regionAt(const Term *Address, const OpaqueSource *From, uint64_t Key);

  ValuePool &Values;
  PathSolver &Solver;
  MemoryModel &Regions;
  PathState &Now;
  /// By source or version, offset in bytes, and bits.
  DenseMap<std::tuple<uint64_t, const Term *, uint32_t>, const Term *>
      Variables;
  DenseMap<const Term *, Region *> Pointees;
  DenseMap<const Region *, const Term *> Addresses;
  DenseMap<const DeviceProperty *, const Term *> Properties;
  Region *Null = nullptr;
};

} // namespace culint

#endif
