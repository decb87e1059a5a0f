#include "Frontend/Layouts.h"

#include "Frontend/Spelling.h"
#include "Models/LibraryNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

namespace culint {
namespace {

using namespace clang;
using Use = ClassUse::Kind;

class LayoutCollector {
public:
  explicit LayoutCollector(SymbolCollector &Symbols)
      : Symbols(Symbols), Context(Symbols.Context) {}

  void addShared(const ValueDecl &D, const ValueDecl &By) {
    add(D.getType()->isPointerOrReferenceType() ? Use::Pointer : Use::Value,
        D.getType(), By, D.getLocation());
  }

  void addUses(const Stmt *S, const FunctionDecl &By) {
    if (!S)
      return;
    if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      if (isa<FieldDecl>(Member->getMemberDecl()))
        add(Use::Touched, Member->getBase()->getType(), By, S->getBeginLoc());
    } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
      if (!Size->getTypeOfArgument()->isPointerType())
        add(Use::Touched, Size->getTypeOfArgument(), By, S->getBeginLoc());
    } else if (isa<InitListExpr, CXXConstructExpr>(S)) {
      addConstructed(*cast<Expr>(S), By);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      addCopied(*Call, By);
    }
    for (const Stmt *Child : S->children())
      addUses(Child, By);
  }

  SharedTypes finish() && {
    // Describing a class finds those of its members.
    while (!Pending.empty())
      describe(*Pending.pop_back_val());
    return std::move(Result);
  }

private:
  void addConstructed(const Expr &E, const FunctionDecl &By) {
    add(Use::Touched, E.getType(), By, E.getBeginLoc());
    // A library's container is taken to hold objects of its first argument.
    const auto *Container = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        E.getType()->getAsCXXRecordDecl());
    if (!Container || !Symbols.Where.isLibrary(Container->getLocation()))
      return;
    const TemplateArgument &First = Container->getTemplateArgs()[0];
    if (First.getKind() == TemplateArgument::Type &&
        First.getAsType()->isRecordType())
      add(Use::Touched, First.getAsType(), By, E.getBeginLoc());
  }

  void addCopied(const CallExpr &Call, const FunctionDecl &By) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !isLibraryFunction(*Callee, Symbols.Where) ||
        !copiesWithDevice(libraryName(*Callee)))
      return;
    for (const Expr *Passed : Call.arguments())
      add(Use::Copied, Passed->IgnoreParenCasts()->getType(), By,
          Call.getBeginLoc());
  }

  void add(Use K, QualType Type, const ValueDecl &By, SourceLocation Loc) {
    Name Class = classOf(Type);
    if (!Class)
      return;
    Name Key = Symbols.keyOf(By);
    if (Seen.insert({static_cast<unsigned>(K), Class, Key}).second)
      Result.Uses.push_back({K, Class, Key, Symbols.Where.over(Loc)});
  }

  /// The class under any pointers and arrays, if the project has a say in it.
  Name classOf(QualType Type) {
    if (Type.isNull() || Type->isDependentType())
      return {};
    if (Type->isPointerOrReferenceType())
      return classOf(Type->getPointeeType());
    if (Type->isArrayType())
      return classOf(Context.getBaseElementType(Type));
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    Class = Class ? Class->getDefinition() : nullptr;
    if (!Class)
      return {};
    auto [It, IsNew] = Names.try_emplace(Class);
    if (IsNew && Class->isCompleteDefinition() && !Class->isInvalidDecl() &&
        !Symbols.Where.isLibrary(Class->getLocation())) {
      It->second = nameOf(*Class);
      Pending.push_back(Class);
    }
    return It->second;
  }

  static Name nameOf(const CXXRecordDecl &Class) {
    if (Class.isLambda())
      return Name("lambda");
    const NamedDecl *Alias = Class.getTypedefNameForAnonDecl();
    return userName(Alias ? *Alias : Class);
  }

  void describe(const CXXRecordDecl &Class) {
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
    ClassLayout Described{
        Names.lookup(&Class), Symbols.Where.over(Class.getLocation()),
        static_cast<uint64_t>(Layout.getSize().getQuantity())};
    auto Add = [&](Name Spelling, SourceLocation Loc, QualType Type,
                   uint64_t Offset, uint64_t Size) {
      Described.Members.push_back(
          {Spelling, Symbols.Where.over(Loc), Offset, Size, classOf(Type),
           Context.getBaseElementType(Type)->isPointerOrReferenceType(),
           Type->isArrayType()});
    };
    for (const CXXBaseSpecifier &Base : Class.bases())
      if (const auto *Inner = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual() && !Inner->isEmpty())
        Add(nameOf(*Inner), Base.getBeginLoc(), Base.getType(),
            Context.toBits(Layout.getBaseClassOffset(Inner)),
            8 * sizeOf(Base.getType(), Context));
    for (const FieldDecl *Field : Class.fields())
      if (!Field->isUnnamedBitField() && !Field->isZeroSize(Context))
        Add(Field->getIdentifier() ? Name(Field->getName()) : Name(),
            Field->getLocation(), Field->getType(),
            Layout.getFieldOffset(Field->getFieldIndex()),
            Field->isBitField() ? Field->getBitWidthValue()
                                : 8 * sizeOf(Field->getType(), Context));
    Result.Classes.push_back(std::move(Described));
  }

  SymbolCollector &Symbols;
  ASTContext &Context;
  SharedTypes Result;
  DenseMap<const CXXRecordDecl *, Name> Names;
  SmallVector<const CXXRecordDecl *> Pending;
  DenseSet<std::tuple<unsigned, Name, Name>> Seen;
};

} // namespace

SharedTypes describeSharedTypes(ArrayRef<const FunctionDecl *> Functions,
                                ArrayRef<const VarDecl *> Variables,
                                SymbolCollector &Symbols) {
  LayoutCollector Layouts(Symbols);
  for (const FunctionDecl *F : Functions)
    if (!F->isTemplated() && spaceOf(*F) == Space::Kernel)
      for (const ParmVarDecl *Parameter : F->parameters())
        Layouts.addShared(*Parameter, *F);
  for (const VarDecl *Variable : Variables)
    if (Space In = spaceOf(*Variable); In != Space::Host && In != Space::Shared)
      Layouts.addShared(*Variable, *Variable);
  for (const FunctionDecl *F : Symbols.Lowered)
    if (!isLibraryFunction(*F, Symbols.Where))
      Layouts.addUses(F->getBody(), *F);
  return std::move(Layouts).finish();
}

} // namespace culint
