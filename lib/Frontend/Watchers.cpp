#include "Frontend/Watchers.h"

#include "Frontend/Declarations.h"
#include "Frontend/MacroTests.h"
#include "Models/LibraryNames.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Sema/Sema.h"

namespace culint {
namespace {

namespace diag = clang::diag;
namespace tok = clang::tok;
using clang::SourceLocation;
using clang::Token;

class ArchMacroWatcher : public MacroTests {
public:
  explicit ArchMacroWatcher(ParsedView &Into) : Into(Into) {}

private:
  void onMacro(const Token &Identifier, How Used) override {
    StringRef Macro = Identifier.getIdentifierInfo()->getName();
    if (!differsBySide(Macro) ||
        PP->getSourceManager().isInSystemHeader(Identifier.getLocation()))
      return;
    Into.DependsOnSide = true;
    Into.DependsOnArch |= Used == How::Condition ||
                          (Used == How::Existence && Macro != "__CUDA_ARCH__");
  }

  ParsedView &Into;
};

/// It is among the callbacks only so that the preprocessor owns it.
class NolintWatcher : public clang::PPCallbacks, clang::CommentHandler {
public:
  NolintWatcher(clang::Preprocessor &PP, Places &Where,
                std::vector<Location> &Into)
      : Where(Where), Into(Into) {
    PP.addCommentHandler(this);
  }

private:
  bool HandleComment(clang::Preprocessor &PP,
                     clang::SourceRange Range) override {
    if (Where.isLibrary(Range.getBegin()))
      return false;
    const clang::SourceManager &Sources = PP.getSourceManager();
    const char *Begin = Sources.getCharacterData(Range.getBegin());
    if (StringRef(Begin, Sources.getCharacterData(Range.getEnd()) - Begin)
            .contains("NOLINT"))
      Into.push_back(Where.at(Range.getBegin()));
    return false;
  }

  Places &Where;
  std::vector<Location> &Into;
};

/// Errors after which Clang keeps all the code.
constexpr unsigned HarmlessErrors[] = {
    // Asm is checked against the host's processor.
    diag::err_asm_invalid_input_constraint,
    diag::err_asm_invalid_output_constraint,
    diag::err_asm_invalid_input_size,
    diag::err_asm_invalid_output_size,
    diag::err_asm_invalid_escape,
    diag::err_asm_invalid_operand_number,
    diag::err_asm_invalid_type_in_input,
    diag::err_asm_tying_incompatible_types,
    diag::err_asm_unknown_register_name,
    diag::err_invalid_asm_value_for_constraint,
    // Every function, a kernel too, is forced to be host and device.
    diag::err_attributes_are_not_compatible,
    diag::err_ref_bad_target,
    diag::err_ref_bad_target_global_initializer,
    diag::err_cuda_device_exceptions,
    // A template that is used with a lambda and not defined: a rule's business.
    diag::err_undefined_internal_type,
    // `p.template ~T<U>()`
    diag::err_unexpected_template_in_destructor_name,
    // GCC's attributes and Clang's differ in what they take.
    diag::err_attribute_wrong_number_arguments,
    diag::err_attribute_too_many_arguments,
    diag::err_attribute_argument_n_type,
    // nvcc at most warns of these, as of `struct Grid { Grid::Grid(); };`.
    diag::err_member_extra_qualification,
    diag::err_param_default_argument_member_template_redecl,
    diag::err_switch_into_protected_scope,
    // nvcc passes over a `#pragma unroll` that it cannot use.
    diag::err_pragma_loop_precedes_nonloop,
    diag::err_pragma_loop_compatibility,
    diag::err_requires_positive_value,
};

/// nvcc does without `typename` and `template`. Where Clang offers to insert
/// one, it goes on as if that were done.
bool lacksOnlyKeyword(const clang::Diagnostic &Info) {
  constexpr unsigned Missing[] = {diag::err_typename_missing,
                                  diag::err_missing_dependent_template_keyword,
                                  diag::err_template_arg_must_be_type_suggest};
  return llvm::is_contained(Missing, Info.getID()) &&
         Info.getNumFixItHints() != 0;
}

/// What overloads that differ only in their execution space come to.
constexpr unsigned Redefinitions[] = {
    diag::err_redefinition, diag::err_member_redeclared,
    diag::err_constructor_redeclared, diag::err_destructor_redeclared,
    diag::err_ovl_diff_return_type};

/// The name that an error says is not declared as it is used, or empty.
StringRef undeclaredName(const clang::Diagnostic &Info) {
  constexpr unsigned Undeclared[] = {
      diag::err_undeclared_var_use, diag::err_no_template,
      diag::err_no_member,          diag::err_unknown_typename,
      diag::err_undeclared_use,     diag::err_ovl_no_viable_function_in_call};
  if (!llvm::is_contained(Undeclared, Info.getID()))
    return "";
  const clang::IdentifierInfo *Identifier = nullptr;
  if (Info.getArgKind(0) == clang::DiagnosticsEngine::ak_identifierinfo)
    Identifier = Info.getArgIdentifier(0);
  else if (Info.getArgKind(0) == clang::DiagnosticsEngine::ak_declarationname)
    Identifier = clang::DeclarationName::getFromOpaqueInteger(Info.getRawArg(0))
                     .getAsIdentifierInfo();
  return Identifier ? Identifier->getName() : "";
}

void recordSyntax(CudaSyntax::Kind Kind, StringRef Spelling, SourceLocation Loc,
                  Places &Where, UnitFacts &Into, SourceLocation Last = {}) {
  // What a library's header holds is put down to the line that includes it.
  SourceLocation Written = std::exchange(Loc, Where.inProject(Loc));
  Location Place = Where.over(Loc);
  if (Loc == Written && Loc.isFileID())
    Place.Length =
        Last.isValid() ? Where.over({Loc, Last}).Length : Spelling.size();
  if (Place)
    Into.Syntax.push_back(
        {Kind, Name(Spelling), Place, Where.includeChain(Loc)});
}

void watchCudaSyntax(clang::Preprocessor &PP, Places &Where, UnitFacts &Into) {
  // C++ reads <<< as << and <, which follow each other only in `operator<<
  // <T>`.
  PP.setTokenWatcher([&, Previous = tok::unknown,
                      Shift = SourceLocation()](const Token &T) mutable {
    if (Shift.isValid() && T.is(tok::less))
      recordSyntax(CudaSyntax::Kind::Launch, "<<<", Shift, Where, Into,
                   T.getLocation());
    if (T.is(tok::identifier))
      if (StringRef Word = T.getIdentifierInfo()->getName();
          Word.ends_with("__") && isCudaQualifier(Word))
        recordSyntax(CudaSyntax::Kind::Qualifier, Word, T.getLocation(), Where,
                     Into);
    Shift = T.is(tok::lessless) && Previous != tok::kw_operator
                ? T.getLocation()
                : SourceLocation();
    Previous = T.getKind();
  });
}

} // namespace

Places &ErrorWatcher::watch(clang::CompilerInstance &Compiler) {
  Watched = &Compiler;
  clang::Preprocessor &PP = Compiler.getPreprocessor();
  Where.emplace(PP.getSourceManager(), PP.getLangOpts());
  PP.addPPCallbacks(
      std::make_unique<NolintWatcher>(PP, *Where, Into.Facts.Nolints));
  if (U.isCuda())
    MacroTests::listen(PP, std::make_unique<ArchMacroWatcher>(Into));
  else
    watchCudaSyntax(PP, *Where, Into.Facts);
  return *Where;
}

clang::Sema *ErrorWatcher::analysis() const {
  return Watched && Watched->hasSema() ? &Watched->getSema() : nullptr;
}

bool ErrorWatcher::isConfinedToLibrary(const clang::Diagnostic &Info) const {
  const clang::Sema *Analysis = analysis();
  if (!Where || !Analysis || Info.getLocation().isInvalid() ||
      !Where->isLibrary(Info.getLocation()) ||
      Info.getID() == diag::err_pp_hash_error)
    return false;
  // A class that fails to instantiate takes the project's uses of it along.
  const clang::FunctionDecl *Current = Analysis->getCurFunctionDecl(true);
  return Analysis->CodeSynthesisContexts.empty() ||
         (Current && Where->isLibrary(Current->getLocation())) ||
         llvm::all_of(Analysis->CodeSynthesisContexts,
                      [&](const auto &Context) {
                        return Where->isLibrary(Context.PointOfInstantiation);
                      });
}

void ErrorWatcher::noteUndeclaredName(const clang::Diagnostic &Info) {
  StringRef Missing = undeclaredName(Info);
  Into.LooksOld |= isRemovedApi(Missing);
  if (!U.isCuda() && Where && Info.getID() != diag::err_no_member &&
      Info.getID() != diag::err_ovl_no_viable_function_in_call &&
      isDeviceBuiltin(Missing))
    recordSyntax(CudaSyntax::Kind::Builtin, Missing, Info.getLocation(), *Where,
                 Into.Facts);
}

void ErrorWatcher::noteLostFunction() {
  const clang::FunctionDecl *Current =
      analysis() ? analysis()->getCurFunctionDecl() : nullptr;
  if (!Current)
    return;
  Name Function(Current->getQualifiedNameAsString());
  if (!llvm::is_contained(Into.Facts.LostFunctions, Function))
    Into.Facts.LostFunctions.push_back(Function);
}

/// The function that makes the error a LatentError, if it is one.
const clang::FunctionDecl *
ErrorWatcher::excusingFunction(const clang::Diagnostic &Info) const {
  if (!U.isCuda() || !analysis())
    return nullptr;
  const clang::FunctionDecl *Current = analysis()->getCurFunctionDecl();
  // After an error of syntax, what follows the function may be lost too.
  if (!Current || clang::DiagnosticIDs::getCategoryNameFromID(
                      clang::DiagnosticIDs::getCategoryNumberForDiag(
                          Info.getID())) != "Semantic Issue")
    return nullptr;
  if (Current->isTemplated() || runsOnlyOnDevice(*Current))
    return Current;
  const clang::FunctionDecl *Lambda = analysis()->getCurFunctionDecl(true);
  return Lambda && runsOnlyOnDevice(*Lambda) && !Lambda->isTemplated()
             ? Lambda
             : nullptr;
}

void ErrorWatcher::show(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) {
  // The list of a call's candidates can run to many pages.
  constexpr size_t MaxDetailBytes = 16 << 10;
  if (!Details || !Watched || Details->size() > MaxDetailBytes)
    return;
  llvm::raw_string_ostream OS(*Details);
  clang::DiagnosticOptions Options;
  clang::TextDiagnosticPrinter Printer(OS, Options);
  Printer.BeginSourceFile(Watched->getLangOpts(), nullptr);
  Printer.HandleDiagnostic(Level, Info);
}

void ErrorWatcher::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                    const clang::Diagnostic &Info) {
  bool IsFatal = Level == clang::DiagnosticsEngine::Fatal;
  if (Level == clang::DiagnosticsEngine::Note)
    return show(Level, Info);
  Details = nullptr;
  if (Level == clang::DiagnosticsEngine::Warning && U.TrialWords && Where &&
      Info.getDiags()->getDiagnosticIDs()->isDefaultMappingAsError(
          Info.getID()))
    Into.Facts.Lapses.push_back(Where->at(Info.getLocation()));
  if (Level < clang::DiagnosticsEngine::Error ||
      (!IsFatal && (llvm::is_contained(HarmlessErrors, Info.getID()) ||
                    lacksOnlyKeyword(Info))))
    return;
  if (!IsFatal && isConfinedToLibrary(Info)) {
    SawFailedInstantiation |= llvm::any_of(
        analysis()->CodeSynthesisContexts, [&](const auto &Context) {
          return !Where->isLibrary(Context.PointOfInstantiation);
        });
    return;
  }
  ++Into.ErrorCount;
  noteUndeclaredName(Info);
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (const clang::FunctionDecl *In =
          IsFatal ? nullptr : excusingFunction(Info)) {
    // Only a function's first error is ever reported.
    if (Into.Latent.empty() || Into.Latent.back().In != In) {
      Into.Latent.push_back(
          {In, Message.str().str(), Where->at(Info.getLocation())});
      Details = &Into.Latent.back().Details;
    }
    return show(Level, Info);
  }
  noteLostFunction();
  // The toolkit's C++ libraries refuse the standards that old code asks for.
  Into.LooksOld |= Info.getID() == diag::err_pp_hash_error && Where &&
                   Where->isLibrary(Info.getLocation());

  // After a fatal error Clang instantiates nothing more.
  UnitFacts &Facts = Into.Facts;
  Coverage Left = IsFatal ? Coverage::None : Coverage::InPart;
  if (Left <= Facts.Analysed)
    return;
  if (Info.getID() == diag::err_pp_file_not_found)
    Message += " (if the build generates it, build first)";
  if (U.isCuda() && !U.ByNvcc &&
      llvm::is_contained(Redefinitions, Info.getID()))
    Message += " (overloading on __host__ and __device__ is not supported)";
  Facts.Analysed = Left;
  Facts.Problem = Message.str().str();
  Facts.ProblemAt = Where ? Where->at(Info.getLocation()) : Location();
  Facts.ProblemDetails.clear();
  Details = &Facts.ProblemDetails;
  show(Level, Info);
}

} // namespace culint
