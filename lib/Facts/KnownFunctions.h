// What culint knows about the functions of CUDA, Thrust and the standard
// library. Only the tables in this folder compare their names.

#ifndef CULINT_FACTS_KNOWNFUNCTIONS_H
#define CULINT_FACTS_KNOWNFUNCTIONS_H

#include "Support/Name.h"

#include <cstdint>

namespace culint {

/// The memory that an address points into.
enum class Memory : uint8_t {
  Unknown,
  HostStack,
  HostHeap,
  HostStatic,
  Pinned,
  Managed,
  Device,
  /// Of `malloc` or `new` in device code.
  DeviceHeap,
  DeviceStack,
  DeviceStatic,
  Shared,
};

/// The letters of Symbol::Shapes.
enum ParameterShape : char {
  IntegerShape = 'i',
  /// An element of the container that the function is a member of.
  ElementShape = 'e',
  /// A container of the same elements; and one that gives its own away.
  ContainerShape = 'c',
  MovedContainerShape = 'm',
  InitialiserListShape = 'l',
  /// A reference to a variable, not a pointer: a symbol, or a kernel pointer.
  ReferenceShape = 'r',
  OtherShape = '?',
};

/// What a function does with the arguments First, Second and Third. In a
/// member, argument 0 is `this`.
enum class Effect : uint8_t {
  /// Changes no memory that the program can see.
  None,
  /// Returns First.
  Identity,
  /// Returns Third bytes of new memory.
  ReturnsMemory,
  /// Stores the address of Third bytes of new memory at First, and any pitch at
  /// Second.
  Allocates,
  /// Frees First.
  Frees,
  /// Copies to First, from Second, Third bytes, in the direction Kind.
  Copies,
  /// As Copies, where First or Second names a symbol; an offset may follow.
  CopiesToSymbol,
  CopiesFromSymbol,
  /// As Copies, by the cudaMemcpy3DParms at First.
  CopiesVolume,
  /// Sets Third bytes at First to Second.
  Fills,
  /// Stores at First the device's address for Second, a symbol or host memory.
  MapsAddress,
  /// Returns the generic address First as an offset into the memory In, or
  /// as a generic address again if In is Unknown.
  ConvertsAddress,
  /// Returns whether First points into the same kind of memory as In.
  TestsAddress,
  /// Reads and writes at First.
  Atomic,
  /// Launches kernel First with the array of argument addresses at Second.
  LaunchesWithArray,
  /// Launches kernel First with the arguments that follow it.
  LaunchesWithArguments,
  /// Has the device call the function whose address is at First.
  SetsCallback,
  /// Lets the device use the host's memory at First.
  Registers,
  /// Tells what kind of memory First is, so the program may go by that.
  Classifies,
  /// May let kernel First have more shared memory.
  ConfiguresKernel,
  /// Need a cooperative launch, and tell whether there was one.
  SynchronisesGrid,
  TestsGrid,
  /// Reads or writes through each pointer that it is given.
  Touches,
  /// A member of a number that is a class, which touches its references too.
  TouchesNumber,
  /// Returns an object that wraps the pointer First.
  Wraps,
  /// Returns the pointer that the object at First wraps.
  Unwraps,
  /// As Unwraps, unless First is a plain pointer already.
  UnwrapsAny,
  /// The members of a container, whose elements are in one block of memory.
  ContainerAssign,
  ContainerAppend,
  ContainerResize,
  ContainerElement,
  ContainerAnyElement,
  ContainerData,
  ContainerSize,
  ContainerOther,
};

struct KnownFunction {
  /// Qualified, without template arguments or inline namespaces. A final `*`
  /// matches any rest.
  StringLiteral Pattern;
  Effect Does;
  uint8_t First = 0, Second = 0, Third = 0;
  /// The memory that it allocates or frees.
  Memory In = Memory::Unknown;
  /// Zero if it takes none.
  uint8_t Kind = 0;
  /// Third is the width of one row.
  bool IsPitched = false;
  bool IsCooperative = false;
  /// The cudaMemcpyKind that its name stands for, unless zero.
  uint8_t NamedKind = 0;
  bool IsZeroed = false;

  /// Whether its arguments are those of the host's own `memcpy` and the like.
  bool isPlainC() const { return !Pattern.starts_with("cu"); }
};

const KnownFunction *findKnownFunction(Name LibraryName);

/// The offsets of the members of a cudaLaunchConfig_t.
enum LaunchConfigMember : uint8_t {
  ConfigBlock = 12,
  ConfigSharedBytes = 24,
  ConfigStream = 32,
};

/// The key of the plain `operator new`, which a program may replace.
inline constexpr StringLiteral OperatorNewKey = "_Znwm";

/// Of a function whose effect is Identity: `std::move` is also an algorithm.
inline bool isIdentityCall(size_t ArgumentCount) { return ArgumentCount < 3; }

/// Whether culint follows the code of \p LibraryName whatever its arguments.
bool isTransparent(StringRef LibraryName);

/// Whether \p Identifier is a variable or function that only device code has.
bool isDeviceBuiltin(StringRef Identifier);

/// Whether \p Identifier is `__global__` or another of CUDA's qualifiers.
bool isCudaQualifier(StringRef Identifier);

/// Whether \p Identifier is API that old code uses and newer toolkits lack.
bool isRemovedApi(StringRef Identifier);

/// Whether a call of \p LibraryName may launch kernels of the library's own.
bool isDeviceAlgorithm(StringRef LibraryName);

/// Whether a call of \p LibraryName may launch any kernel.
bool mayLaunch(StringRef LibraryName);

/// Whether a device algorithm's call is certain to, given the type of one of
/// its arguments.
bool selectsDevice(StringRef LibraryName, StringRef ArgumentType);

/// Whether \p LibraryName is certain to have no device code, unless it is
/// annotated or `constexpr`. nvcc supplies many a function that has no mark.
bool isHostOnly(StringRef LibraryName);

/// Whether \p LibraryName sets the limit that its first argument names.
bool setsDeviceLimit(StringRef LibraryName);

/// Whether \p LibraryName returns the device's attribute that its second
/// argument names.
bool readsDeviceAttribute(StringRef LibraryName);

/// The attribute, and the member of cudaDeviceProp, that tell whether kernels
/// may use pageable memory.
inline constexpr int64_t PageableAccessAttribute = 88;
inline constexpr StringLiteral PageableAccessMember = "pageableMemoryAccess";

/// Whether \p LibraryName is one of CUDA's functions that copy memory.
bool copiesWithDevice(StringRef LibraryName);

/// Whether \p LibraryName is a member of a container that maps keys to values.
bool isMapMember(StringRef LibraryName);

/// What a function has to do with the status of a launch.
enum class StatusRole : uint8_t {
  None,
  /// Launches, returns the status, and leaves it as the last error too.
  RuntimeLaunch,
  /// Launches, and only returns the status.
  DriverLaunch,
  /// Returns the last error, and keeps or clears it.
  Peeks,
  Takes,
};

StatusRole statusRoleOf(StringRef LibraryName);

/// Whether a call of it in device code needs libcudadevrt.
bool isOfDeviceRuntime(StringRef LibraryName);
/// Whether, without `-rdc`, the toolkit gives it a stub that only returns an
/// error. That lets code for both sides link.
bool hasDeviceStub(StringRef LibraryName);

} // namespace culint

#endif
