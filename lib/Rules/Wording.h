// The phrases and notes that findings have in common.

#ifndef CULINT_RULES_WORDING_H
#define CULINT_RULES_WORDING_H

#include "Exec/Value.h"
#include "Link/DeviceLink.h"
#include "Rules/Finding.h"

namespace culint {

std::string quoted(StringRef Text);
inline std::string quoted(Name Text) { return quoted(Text.str()); }
/// 'src/a.cu'
std::string quoted(const Module &M);
/// 'app', as CMake or else the file system knows it.
std::string quoted(const Target &T);
/// 'a.cu' and 'b.cu'
std::string quotedList(ArrayRef<const Module *> Modules);

/// "__device__ function 'f'", "kernel 'k'", "__constant__ variable 'c'".
std::string describe(const Symbol &S);

/// "the device link of 'app'", "the device link that makes 'dlink.o'".
std::string describe(const DeviceLink &Link);

/// "device memory", "pinned host memory".
StringRef describe(Memory In);

/// The nearest reason for \p R that is in the project's code; null if none is.
const Reached *nearestProjectUse(const Reached &R);

/// Adds notes for what leads to the use \p R, outwards while \p GoesOn.
void noteUsers(Finding &F, const Reached &R,
               function_ref<bool(const Symbol &)> GoesOn);

/// The steps that lead to \p Last, from the first.
std::vector<Step> stepsTo(const Step *Last);

/// The last step of \p V by which it gets to the device, if any.
const Step *crossingOf(const Value &V);

/// Where to report that \p Run uses \p V: at the launch, unless \p V came by a
/// device variable.
Location placeOf(const Value &V, Location Run);

/// Adds a note for each step, leaving out the middle of a long way.
void noteSteps(Finding &F, ArrayRef<Step> Steps);

/// Puts first a note with the \p Inputs that \p F needs, if there are any.
void noteInputs(Finding &F, StringRef Inputs);
/// Of the \p Calls that bring a wrong number, if there are any.
void noteOutermostCall(Finding &F, ArrayRef<Location> Calls);

std::vector<const Module *> lackingRdc(ArrayRef<const Module *> Modules);

} // namespace culint

#endif
