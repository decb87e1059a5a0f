#include "Frontend/DelayedBodies.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Serialization/ASTReader.h"

namespace culint {

using namespace clang;

/// Each body follows a token with its function's place and its own length.
void packDelayedBodies(Sema &Analysis) {
  auto &All = Analysis.LateParsedTemplateMap;
  // The files below have their own.
  All.remove_if([](const auto &Each) {
    return Each.first->isFromASTFile() || !Each.first->isLateTemplateParsed();
  });
  if (All.empty())
    return;
  CachedTokens Packed;
  for (const auto &[Function, Body] : All) {
    Token &Heading = Packed.emplace_back();
    Heading.startToken();
    Heading.setLocation(Function->getLocation());
    Heading.setLength(Body->Toks.size());
    Packed.append(Body->Toks);
  }
  while (All.size() != 1)
    All.pop_back();
  All.front().second->Toks = std::move(Packed);
}

void PackedBodies::DeclRead(GlobalDeclID, const Decl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Loaded.push_back(Function);
}

void PackedBodies::unpack() {
  Reader->ReadLateParsedTemplates(Packs);
  for (const auto &[Function, Pack] : Packs)
    for (ArrayRef<Token> Rest = Pack->Toks; !Rest.empty();) {
      const Token &Heading = Rest.consume_front();
      Tokens[Heading.getLocation()] = Rest.take_front(Heading.getLength());
      Rest = Rest.drop_front(Heading.getLength());
    }
}

void PackedBodies::ReadLateParsedTemplates(Bodies &Into) {
  if (Packs.empty())
    unpack();
  for (const FunctionDecl *Function : std::exchange(Loaded, {})) {
    if (!Function->isLateTemplateParsed())
      continue;
    Decl *Declared = Function->getDescribedFunctionTemplate();
    Into.try_emplace(
        Function,
        std::make_unique<LateParsedTemplate>(
            CachedTokens(Tokens.lookup(Function->getLocation())),
            Declared ? Declared : const_cast<FunctionDecl *>(Function),
            Packs.front().second->FPO));
  }
}

} // namespace culint
