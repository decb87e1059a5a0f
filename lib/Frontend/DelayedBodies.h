// The bodies of library templates that a precompiled file holds as tokens.
//
// To parse one of them, Clang loads the declarations of all: thousands, and a
// good part of a small unit's time. So they are written as the tokens of one,
// and are handed back only for the declarations that have been loaded anyway.

#ifndef CULINT_FRONTEND_DELAYEDBODIES_H
#define CULINT_FRONTEND_DELAYEDBODIES_H

#include "Support/LLVM.h"

#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTDeserializationListener.h"

namespace culint {

/// Just before \p Analysis is written to a file.
void packDelayedBodies(clang::Sema &Analysis);

class PackedBodies : public clang::ExternalSemaSource,
                     public clang::ASTDeserializationListener {
  using Bodies = clang::Sema::LateParsedTemplateMapT;

  void ReaderInitialized(clang::ASTReader *Given) override { Reader = Given; }
  void DeclRead(clang::GlobalDeclID, const clang::Decl *D) override;
  void ReadLateParsedTemplates(Bodies &Into) override;
  void unpack();

  clang::ASTReader *Reader = nullptr;
  /// One for each file of the chain.
  Bodies Packs;
  /// By the place of the function.
  DenseMap<clang::SourceLocation, ArrayRef<clang::Token>> Tokens;
  std::vector<const clang::FunctionDecl *> Loaded;
};

} // namespace culint

#endif
