// From Clang's AST to the IR. Clang's CFG is not used: it has no notion of
// where an object is built, which the IR's byte-addressed memory needs.

#ifndef CULINT_FRONTEND_LOWERING_H
#define CULINT_FRONTEND_LOWERING_H

#include "Frontend/Symbols.h"
#include "IR/BodyBuilder.h"

#include "clang/AST/ExprCXX.h"

namespace clang {
class CXXTryStmt;
} // namespace clang

namespace culint {

/// Lowers one function or one initialiser.
class Lowering {
public:
  explicit Lowering(SymbolCollector &Symbols)
      : Symbols(Symbols), Context(Symbols.Context) {}

  Body function(const clang::FunctionDecl &F);
  Body initialiser(const clang::VarDecl &Variable);

  /// As in Symbol.
  bool HasIdleAssertion = false;
  /// Clang has replaced some of the code after an error.
  bool FoundErrors = false;

private:
  using Label = BodyBuilder::Label;
  using Expr = clang::Expr;
  using QualType = clang::QualType;

  // LowerFunctions.cpp
  void bindParameters(const clang::FunctionDecl &F);
  void initialiseMembers(const clang::CXXConstructorDecl &Constructor);
  void destroyMembers(const clang::CXXDestructorDecl &Destructor);
  void forwardToLambda(const clang::CXXMethodDecl &Invoker);

  // LowerStatements.cpp
  void statement(const clang::Stmt *S);
  void scoped(const clang::Stmt *S);
  void declare(const clang::VarDecl &Variable);
  void ifStatement(const clang::IfStmt &If);
  void loop(const clang::Stmt *ConditionVariable, const Expr *Condition,
            const clang::Stmt *Variable, const clang::Stmt *Repeated,
            const Expr *Increment, bool TestsFirst = true);
  void switchStatement(const clang::SwitchStmt &Switch);
  void tryStatement(const clang::CXXTryStmt &Try);
  void returnStatement(const clang::ReturnStmt &Return);
  void gotoStatement(const clang::LabelDecl &Target);

  void branch(const Expr *Condition, Label IfTrue, Label IfFalse);
  Label labelOf(const void *Target);
  void runCleanups(size_t DownTo);
  void leaveScope(size_t Depth);

  // LowerAsm.cpp
  void asmStatement(const clang::GCCAsmStmt &Asm);

  // LowerExpressions.cpp
  /// The address of a glvalue or an object, or else the value.
  Register lower(const Expr *E);
  Register lowerPlain(const Expr &E);
  Register variable(const clang::ValueDecl &D, const Expr &Use);
  Register addressOf(const clang::ValueDecl &D, const Expr &Use);
  Register unlessOffloaded(Register Address, QualType Type);
  Register member(const clang::MemberExpr &E);
  Register conversion(const clang::CastExpr &E);
  Register baseConversion(const clang::CastExpr &E);
  Register unary(const clang::UnaryOperator &E);
  Register binary(const clang::BinaryOperator &E);
  Register arithmetic(clang::BinaryOperatorKind Operator, Register Left,
                      QualType LeftType, Register Right, QualType RightType,
                      const Expr &E);
  Register choice(const clang::AbstractConditionalOperator &E,
                  std::optional<Register> Into);
  Register truthOf(const Expr &E);
  Register read(Register Address, const Expr &Place);
  void write(Register Address, Register Value, const Expr &Place);
  /// Fills in the type and the bits of \p Access, a Load or a Store.
  Register accessBitField(Instruction Access, const clang::FieldDecl &Field);
  std::optional<Register> folded(const Expr &E);
  const Expr *unwrap(const Expr *E);

  // LowerObjects.cpp
  void initialise(Register Address, QualType Type, const Expr *E);
  void build(Register Address, const Expr &E);
  void buildFromList(Register Address, QualType Type, ArrayRef<Expr *> Parts,
                     const clang::FieldDecl *InUnion);
  void initialiseField(Register Object, const clang::FieldDecl &Field,
                       const Expr *E);
  void construct(Register Address, const clang::CXXConstructExpr &E);
  void copy(Register To, Register From, QualType Type, Location Where);
  Register temporary(const Expr &E, bool IsExtended = false);
  Register allocate(const clang::CXXNewExpr &E);
  void release(const clang::CXXDeleteExpr &E);
  void destroy(Register Address, QualType Type, Location Where,
               bool MayBeDerived = false);
  Register fieldOf(Register Object, const clang::FieldDecl &Field,
                   Location Where);
  Register baseOf(Register Object, const clang::CXXRecordDecl &Class,
                  const clang::CXXRecordDecl &Base);

  // LowerCalls.cpp
  Register call(const clang::CallExpr &E, Register Result = NoRegister);
  Register launch(const clang::CUDAKernelCallExpr &E);
  Register callFunction(const clang::FunctionDecl &F,
                        ArrayRef<Argument> Arguments, Location Where,
                        Register Result = NoRegister);
  void readPrintedStrings(const clang::CallExpr &E,
                          ArrayRef<Argument> Arguments);
  /// Marks the functions that a call of \p F hands to Python.
  void noteBindings(const clang::FunctionDecl &F,
                    ArrayRef<const Expr *> Passed);
  Argument argument(const Expr &E);
  std::vector<Argument> forwardedParameters();

  // LowerOwnCalls.cpp
  class OwnCall;
  /// Has \p MakeCall emit the call itself, beside what the settings say of it.
  Register ownCall(const clang::FunctionDecl &F, ArrayRef<const Expr *> Passed,
                   llvm::MutableArrayRef<Argument> Arguments, Location Where,
                   function_ref<Register()> MakeCall);
  void noteCheckingMacro(const clang::Stmt &S);

  // LowerTensors.cpp
  class TensorFields;
  /// The value of \p E, if it reads a field of a tensor that the settings
  /// describe.
  std::optional<Register> readTensorField(const clang::CastExpr &E);
  /// The result of \p E, if it counts the elements of such a tensor.
  std::optional<Register> countTensor(const clang::CallExpr &E);
  void noteTensorMethod(const clang::FunctionDecl &F);

  Register emit(const Instruction &I) { return Code.emit(I); }
  Register constant(int64_t Value, QualType Type);
  Register converted(Register Value, QualType To, Location Where = {});
  Register offset(Register Address, int64_t Bytes) {
    return Bytes == 0
               ? Address
               : emit({.Op = Opcode::Field, .A = Address, .Number = Bytes});
  }
  Register slot(QualType Type, Name Variable, Location Where,
                Provenance Extent = {}, uint32_t Alignment = 0) {
    return emit({.Op = Opcode::Slot,
                 .Size = Alignment,
                 .Number = sizeOf(Type),
                 .Label = Variable,
                 .Where = Where,
                 .From = Extent});
  }
  Register load(Register Address, QualType Type, Location Where) {
    return emit({.Op = Opcode::Load,
                 .Type = scalarOf(Type),
                 .IsVolatile = Type.isVolatileQualified(),
                 .Size = static_cast<uint32_t>(sizeOf(Type)),
                 .A = Address,
                 .Number = alignOf(Type),
                 .Where = Where});
  }
  void store(Register Address, Register Value, QualType Type, Location Where) {
    emit({.Op = Opcode::Store,
          .Type = scalarOf(Type),
          .IsVolatile = Type.isVolatileQualified(),
          .Size = static_cast<uint32_t>(sizeOf(Type)),
          .A = Address,
          .B = Value,
          .Number = alignOf(Type),
          .Where = Where});
  }
  /// From here on, code that is not followed may write through \p Pointer.
  void escape(Register Pointer) {
    store(NoRegister, Pointer, Context.VoidPtrTy, {});
  }
  ScalarType scalarOf(QualType Type) const {
    return scalarTypeOf(Type, Context);
  }
  /// Of the value of \p E, which for a glvalue is its address.
  ScalarType scalarOf(const Expr &E) const {
    return E.isGLValue() ? ScalarType::pointer() : scalarOf(E.getType());
  }
  static Name nameOf(const clang::NamedDecl &D) {
    return D.getIdentifier() ? Name(D.getName()) : Name();
  }
  int64_t sizeOf(QualType Type) const { return culint::sizeOf(Type, Context); }
  uint32_t alignOf(QualType Type) const;
  Location at(clang::SourceRange Range) { return Symbols.Where.over(Range); }
  Location at(const clang::Stmt &S) { return at(S.getSourceRange()); }

  struct Cleanup {
    Register Address;
    QualType Type;
    Location Where;
  };
  struct Exit {
    Label To;
    size_t Depth;
  };
  struct Scope {
    const clang::Stmt *Of;
    size_t Depth;
  };

  SymbolCollector &Symbols;
  clang::ASTContext &Context;
  BodyBuilder Code;
  const clang::FunctionDecl *Function = nullptr;
  /// What `this` means, and in a lambda the closure that holds its captures.
  Register This = NoRegister;
  Register Closure = NoRegister;
  DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  /// The addresses of variables, and the values of opaque expressions.
  DenseMap<const void *, Register> Bound;
  DenseMap<const void *, Label> Labels;
  std::vector<Cleanup> Cleanups, Temporaries;
  std::vector<Exit> Breaks, Continues;
  /// The statements around the one being lowered, the outermost first.
  SmallVector<Scope, 8> Scopes;
  /// How many cleanups were due at each label that has been passed.
  DenseMap<const clang::LabelDecl *, size_t> LabelDepths;
  /// Under a pragma of OpenMP or OpenACC, names stand for the device's copies.
  bool IsOffloaded = false;
  /// Likewise, these names stand for a thread's own copies.
  std::vector<std::string> Private;
  /// The variable that the numbers being lowered are the whole value of.
  Provenance Declared;
};

} // namespace culint

#endif
