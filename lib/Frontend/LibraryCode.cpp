#include "Frontend/LibraryCode.h"

#include "Frontend/Declarations.h"
#include "Frontend/DelayedBodies.h"
#include "Frontend/LambdaTraits.h"
#include "Frontend/Spelling.h"
#include "Models/LibraryNames.h"
#include "Models/Model.h"

#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace culint {

using namespace clang;

bool LibraryCode::mentionsProject(const Decl &D) {
  if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(D))
    return false;
  if (auto It = Known.find(&D); It != Known.end())
    return It->second;
  ArrayRef<TemplateArgument> Arguments;
  bool IsLibrary = Where.isLibrary(D.getLocation());
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    IsLibrary = isLibraryFunction(*F, Where);
    if (const TemplateArgumentList *List = F->getTemplateSpecializationArgs())
      Arguments = List->asArray();
  } else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(&D)) {
    Arguments = Class->getTemplateArgs().asArray();
  }
  bool Result = !IsLibrary || mentionsProject(Arguments) ||
                mentionsProject(*cast<Decl>(D.getDeclContext()));
  return Known[&D] = Result;
}

bool LibraryCode::mentionsProject(QualType Type) {
  if (Type->isFunctionType() || Type->isMemberFunctionPointerType())
    return true;
  if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
    return mentionsProject(Pointee);
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return mentionsProject(Array->getElementType());
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && mentionsProject(*Record);
}

bool LibraryCode::mentionsProject(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return mentionsProject(Argument.getAsType());
    case TemplateArgument::Declaration:
      return mentionsProject(*Argument.getAsDecl());
    case TemplateArgument::Pack:
      return mentionsProject(Argument.pack_elements());
    case TemplateArgument::Template: {
      const TemplateDecl *Template =
          Argument.getAsTemplate().getAsTemplateDecl();
      return Template && mentionsProject(*Template);
    }
    default:
      return false;
    }
  });
}

bool LibraryCode::isFollowed(const FunctionDecl &F) {
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(F.getParentFunctionOrMethod()))
    return isFollowed(*Outer);
  if (F.isConstexpr() || F.isDefaulted() || F.isImplicit() ||
      F.getDeclaredReturnType()->getContainedDeducedType())
    return true;
  if (!F.isTemplateInstantiation())
    return false;
  std::string Own = libraryName(F);
  if (bindsEntryPoints(Own))
    return false;
  ArrayRef<const Model *> Models = modelsOf(Name(Own));
  if (!mentionsProject(F))
    return !Models.empty() && Models.front()->IsTransparent;
  // The runtime's overloads for typed pointers do only what their models say.
  return !F.getDeclContext()->isTranslationUnit() || Models.empty() ||
         Models.front()->IsPartial;
}

bool isInstantiatedOnDemand(const FunctionDecl &F, const Places &Where) {
  return F.getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
         spaceOf(F) == Space::Device && !isLibraryFunction(F, Where);
}

namespace {

/// The project's own templates are parsed at once, instantiated or not.
class TemplateDelayer : public PPCallbacks {
public:
  explicit TemplateDelayer(LangOptions &Options) : Options(Options) {}

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    Options.DelayedTemplateParsing = SrcMgr::isSystem(Kind);
  }

private:
  LangOptions &Options;
};

} // namespace

SparingConsumer::SparingConsumer(CompilerInstance &Compiler,
                                 const Places &Where, const ViewSpec &Spec,
                                 const ParsedView &Seen)
    : Where(Where), Spec(Spec), Seen(Seen), Library(Where),
      Bodies(llvm::makeIntrusiveRefCnt<PackedBodies>()) {
  Compiler.getFrontendOpts().SkipFunctionBodies = Spec.SparesWork;
  if (Spec.SparesWork && Compiler.getLangOpts().CPlusPlus)
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<TemplateDelayer>(Compiler.getLangOpts()));
}

SparingConsumer::~SparingConsumer() = default;

ASTDeserializationListener *SparingConsumer::GetASTDeserializationListener() {
  return Bodies.get();
}

void SparingConsumer::InitializeSema(Sema &S) {
  Analysis = &S;
  // It comes before the file's own reader, which Clang adds next.
  if (!Spec.Prefix.File.empty())
    S.addExternalSource(Bodies);
}

bool SparingConsumer::shouldSkipFunctionBody(Decl *D) {
  return Where.isLibrary(D->getLocation()) && !D->isTemplated() &&
         !Analysis->inTemplateInstantiation();
}

bool SparingConsumer::HandleTopLevelDecl(DeclGroupRef Group) {
  for (const Decl *D : Group)
    if (D->hasAttr<CUDAGlobalAttr>() && Where.isLibrary(D->getLocation()))
      if (const auto *Kernel = dyn_cast<FunctionDecl>(D))
        LibraryKernels.push_back(Kernel);
  // Clang would walk every function again, for errors about execution spaces
  // that mean nothing in this dialect.
  if (Analysis)
    Analysis->DeclsToCheckForDeferredDiags.clear();
  return true;
}

void SparingConsumer::HandleTagDeclDefinition(TagDecl *D) {
  fillInLambdaTraits(*D);
}

void SparingConsumer::HandleTranslationUnit(ASTContext &) {
  HandleTopLevelDecl({});
}

bool SparingConsumer::isNeeded(const FunctionDecl &F) {
  // A device view will follow, and has the device's code.
  bool IsHostOnlyView = !Spec.Arch && Seen.DependsOnSide;
  return (!isLibraryFunction(F, Where) || Library.isFollowed(F)) &&
         (!IsHostOnlyView || spaceOf(F) != Space::Kernel) &&
         !isInstantiatedOnDemand(F, Where);
}

void SparingConsumer::HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) {
  auto &Pending = Analysis->PendingInstantiations;
  if (Spec.SparesWork && !Pending.empty() && Pending.back().first == F &&
      !isNeeded(*F))
    Pending.pop_back();
}

} // namespace culint
