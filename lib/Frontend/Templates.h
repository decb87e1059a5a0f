#ifndef CULINT_FRONTEND_TEMPLATES_H
#define CULINT_FRONTEND_TEMPLATES_H

#include "Frontend/Declarations.h"

namespace culint {

/// The templates among \p Definitions, the project's functions in one unit,
/// that are kernels or that may launch one.
std::vector<TemplateInfo>
describeTemplates(ArrayRef<const clang::FunctionDecl *> Definitions,
                  Places &Where);

} // namespace culint

#endif
