#ifndef CULINT_FRONTEND_SIGNATURES_H
#define CULINT_FRONTEND_SIGNATURES_H

#include "Frontend/Symbols.h"

namespace culint {

/// Fills in what the analysis knows of \p F, a library's function, apart from
/// its code: its name, its Signature, and the function objects that it runs.
void describeLibraryFunction(const clang::FunctionDecl &F,
                             SymbolCollector &Symbols, Symbol &Into);

} // namespace culint

#endif
