#ifndef CULINT_IR_PRINTER_H
#define CULINT_IR_PRINTER_H

#include "IR/IR.h"

namespace culint {

/// One line for each block and instruction, for those who work on culint.
void print(raw_ostream &OS, const Body &Code);

} // namespace culint

#endif
