// What the driver of a reproducer uses. culint puts a copy of this folder
// beside each driver.

#ifndef REPRODUCE_H
#define REPRODUCE_H

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <vector>

namespace repro {

/// What the harness does at the launches of one kernel, to show a fault that
/// compute-sanitizer cannot see.
enum class Trial {
  None,
  /// Runs the threads together, and one by one in both orders.
  Orders,
  /// Runs it again with one more block.
  LargerGrid,
  /// Runs it after other kernels have left different bytes in shared memory.
  StaleShared,
  /// Prints a digest of all buffers after it.
  Result,
  /// These print a digest of each buffer when it is freed. With the first, all
  /// work waits for that before it. With the second, the kernel is held back.
  InOrder,
  Delayed,
};

struct Plan {
  Trial Does;
  /// Without its scopes and arguments. The program is ended after some launches
  /// of it. If it is empty, copies and sets are held back in its place.
  const char *Kernel;
  /// The axis along which the grid grows; or the argument that points to the
  /// buffer of a race, and -1 if none does.
  int Detail;
  /// The fault is within a block, and the sanitizer would take too long over a
  /// large grid. So the program is ended after the first blocks of one.
  bool TrimsGrid;
};

/// The driver defines it.
extern const Plan ThePlan;

/// \p Bytes on the device, filled with copies of the first bytes at \p Pattern.
char *allocate(std::size_t Bytes, const void *Pattern,
               std::size_t PatternBytes);

template <class T>
char *filled(std::size_t Bytes, std::initializer_list<T> Values) {
  return allocate(Bytes, Values.begin(), Values.size() * sizeof(T));
}

/// With an argument, the driver is to use other data.
void chooseData(int ArgumentCount);
bool usesOtherData();

/// Zeros, since they may be indices. A race among threads that all store zero
/// does not show, so the other data are small numbers.
template <class T> char *integers(std::size_t Bytes) {
  return usesOtherData() ? filled<T>(Bytes, {32, 64, 96})
                         : allocate(Bytes, nullptr, 0);
}

template <class T, class Bits> T fromBits(Bits From) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), &From, sizeof(Value));
  return Value;
}

/// The bytes of one argument of a kernel.
class Argument {
public:
  template <class T> Argument(T Value) : Bytes(sizeof(T)) { with(0, Value); }

  /// An object, which is zero but for the members that with() sets.
  static Argument object(std::size_t Size) {
    Argument New(char{});
    New.Bytes.resize(Size);
    return New;
  }

  template <class T> Argument with(std::size_t Offset, T Value) {
    std::memcpy(&Bytes[Offset], static_cast<const void *>(&Value),
                sizeof(Value));
    return *this;
  }

  void *data() { return Bytes.data(); }

private:
  std::vector<char> Bytes;
};

/// Launches the kernel whose mangled name is \p Key, from kernels.fatbin.
void launch(const char *Key, dim3 Grid, dim3 Block, unsigned SharedBytes,
            std::vector<Argument> Arguments);
/// All the dynamic shared memory that \p launch can give a kernel.
constexpr unsigned AllShared = ~0U;

} // namespace repro

#endif
