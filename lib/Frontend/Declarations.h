// Questions about one declaration, answered in nvcc's terms.

#ifndef CULINT_FRONTEND_DECLARATIONS_H
#define CULINT_FRONTEND_DECLARATIONS_H

#include "Facts/Facts.h"
#include "Frontend/Places.h"

#include "clang/AST/DeclCXX.h"

namespace culint {

/// Whether \p D is written with the qualifier \p Word, such as "device".
bool isAnnotated(const clang::Decl &D, StringRef Word);

Space spaceOf(const clang::FunctionDecl &F);
Space spaceOf(const clang::VarDecl &Variable);

/// Whether the unit has \p F's code, or has a template to make it from.
bool hasDefinition(const clang::FunctionDecl &F);

/// The declaration in the source that \p F is made from: \p F itself, unless it
/// comes of a template. An explicit specialisation has its template's.
const clang::FunctionDecl &patternOf(const clang::FunctionDecl &F);

/// Whether \p F's code, or else its declaration, is a library's.
bool isLibraryFunction(const clang::FunctionDecl &F, const Places &Where);

/// In bytes; zero if it has none that is known.
int64_t sizeOf(clang::QualType Type, const clang::ASTContext &Context);

ScalarType scalarTypeOf(clang::QualType Type, const clang::ASTContext &Context);

/// Whether values of \p Type live only in memory.
inline bool isObject(clang::QualType Type) {
  return Type->isRecordType() || Type->isArrayType();
}

/// Calls \p Visit with \p Class and each of its base subobjects, and their
/// offsets in a complete \p Class.
void forEachSubobject(
    const clang::CXXRecordDecl &Class,
    function_ref<void(const clang::CXXRecordDecl &, int64_t Offset)> Visit);

inline bool runsOnlyOnDevice(const clang::FunctionDecl &F) {
  Space In = spaceOf(F);
  return In == Space::Device || In == Space::Kernel;
}

} // namespace culint

#endif
