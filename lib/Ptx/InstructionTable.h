// What each PTX instruction reads, writes and addresses.

#ifndef CULINT_PTX_INSTRUCTIONTABLE_H
#define CULINT_PTX_INSTRUCTIONTABLE_H

#include "Ptx/Code.h"

namespace culint::ptx {

/// Fills in the traits of \p I and the roles of its arguments, if the table has
/// its opcode and its arguments have the form that the table expects.
void classify(Instruction &I);

} // namespace culint::ptx

#endif
