#ifndef CULINT_FRONTEND_BINDINGS_H
#define CULINT_FRONTEND_BINDINGS_H

#include "Frontend/Symbols.h"

namespace culint {

/// Each use of one of \p Words in the functions that \p Symbols has lowered,
/// and in the initialisers of \p Variables.
std::vector<Binding> findBindings(ArrayRef<std::string> Words,
                                  ArrayRef<const clang::VarDecl *> Variables,
                                  SymbolCollector &Symbols);

} // namespace culint

#endif
