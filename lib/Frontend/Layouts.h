#ifndef CULINT_FRONTEND_LAYOUTS_H
#define CULINT_FRONTEND_LAYOUTS_H

#include "Frontend/Symbols.h"

namespace culint {

/// The project's classes that the kernels among \p Functions take, that the
/// device's \p Variables hold, or that the code of \p Symbols relies on.
SharedTypes describeSharedTypes(ArrayRef<const clang::FunctionDecl *> Functions,
                                ArrayRef<const clang::VarDecl *> Variables,
                                SymbolCollector &Symbols);

} // namespace culint

#endif
