// From what a rule wants changed to edits.

#ifndef CULINT_FIXES_MAKEFIX_H
#define CULINT_FIXES_MAKEFIX_H

#include "Fixes/Tokens.h"
#include "Rules/FixRequest.h"

namespace culint {

/// Nothing unless every change can be made. \p Open gives null for a file that
/// is not to be edited.
std::optional<Fix> makeFix(const FixRequest &Wanted,
                           function_ref<const TokenFile *(Name)> Open);

/// Each adds the edits for its kinds of change to \p Into, which it may make
/// unsafe, and returns whether it could.
bool editCall(const TokenFile &File, const Change &C, Fix &Into);
bool editDeallocation(const TokenFile &File, const Change &C, Fix &Into);
bool editOffset(const TokenFile &File, const Change &C, Fix &Into);
bool editDivision(const TokenFile &File, const Change &C, Fix &Into);
bool editComparison(const TokenFile &File, const Change &C, Fix &Into);
bool widenProduct(const TokenFile &File, const Change &C, Fix &Into);
bool widenVariable(const TokenFile &File, const Change &C, Fix &Into);
bool editAddress(const TokenFile &File, const Change &C, Fix &Into);
bool addDeclaration(const TokenFile &File, const Change &C, Fix &Into);
bool editAsm(const TokenFile &File, const Change &C, Fix &Into);

} // namespace culint

#endif
