// The phrases and notes for an access by one thread of a launch.

#ifndef CULINT_RULES_ACCESSWORDING_H
#define CULINT_RULES_ACCESSWORDING_H

#include "Exec/Call.h"
#include "Rules/Finding.h"

namespace culint {

using TermValues = function_ref<Wide(const Term *)>;

/// What the code that has \p Pointer calls its buffer; empty if nothing does.
Name bufferName(const Value &Pointer);
/// "'data'", or else "its buffer".
std::string describeBuffer(const Value &Pointer);
std::string describeBuffer(Region &Buffer, const Step *Trace);
/// "argument 'lda'", for the subject of \p E.
std::string describeParameter(const EffectCall &E);

/// "with n = 1000, ", or nothing.
std::string withInputs(StringRef Inputs);
/// "thread 232 of block 3", "thread (1, 2) of block (0, 4)".
std::string describeThread(const Launch &Run, TermValues ValueOf);
/// Adds "launched here, as 4 blocks of 256 threads".
void noteLaunch(Finding &F, const Launch &Run, TermValues ValueOf);
/// Adds a note for where the buffer of \p Bytes bytes was declared or
/// allocated.
void noteBuffer(Finding &F, const Value &Pointer, Wide Bytes);

/// The suppression that a rule gives when its finding explains why the buffer
/// of
/// \p Pointer is overrun.
std::string overrunIsExplained(const Value &Pointer);
std::string overrunIsExplained(Location Origin);

} // namespace culint

#endif
