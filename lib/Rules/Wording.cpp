#include "Rules/Wording.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace culint {

std::string quoted(StringRef Text) { return ("'" + Text + "'").str(); }

std::string quoted(const Module &M) {
  return quoted(StringRef(displayPath(M.Build.Source)));
}

std::string quoted(const Target &T) {
  return quoted(T.CMakeTarget.empty() ? llvm::sys::path::filename(T.Output)
                                      : StringRef(T.CMakeTarget));
}

std::string quotedList(ArrayRef<const Module *> Modules) {
  std::vector<std::string> Names;
  for (const Module *M : Modules)
    if (std::string Text = quoted(*M); !llvm::is_contained(Names, Text))
      Names.push_back(Text);
  return listOf(Names);
}

std::string describe(const Symbol &S) {
  if (S.Kind == SymbolKind::VTable)
    return "the virtual table of " + quoted(S.Spelling);
  if (S.Spelling.str() == "lambda")
    return "a lambda";
  constexpr StringLiteral Qualifiers[] = {
      "",           "__device__ ",   "__host__ __device__ ",
      "",           "__constant__ ", "__managed__ ",
      "__shared__ "};
  StringRef Noun = S.isKernel()     ? "kernel "
                   : S.isFunction() ? "function "
                                    : "variable ";
  return (Qualifiers[static_cast<size_t>(S.In)] + Noun + quoted(S.Spelling))
      .str();
}

std::string describe(const DeviceLink &Link) {
  const Target &Step = Link.Step;
  return (Step.Kind == TargetKind::DeviceLink && Step.CMakeTarget.empty()
              ? "the device link that makes "
              : "the device link of ") +
         quoted(Step);
}

StringRef describe(Memory In) {
  switch (In) {
  case Memory::HostStack:
    return "a variable on the host's stack";
  case Memory::HostHeap:
    return "pageable host memory";
  case Memory::HostStatic:
    return "a global variable of the host";
  case Memory::Pinned:
    return "pinned host memory";
  case Memory::Managed:
    return "managed memory";
  case Memory::DeviceHeap:
    return "memory that device code has allocated";
  case Memory::DeviceStatic:
    return "a device variable";
  default:
    return "device memory";
  }
}

const Step *crossingOf(const Value &V) {
  for (Step::Kind Wanted :
       {Step::Kind::Launched, Step::Kind::Copied, Step::Kind::Stored})
    for (const Step *S = V.Trace; S; S = S->Previous)
      if (S->K == Wanted)
        return S;
  return nullptr;
}

Location placeOf(const Value &V, Location Run) {
  const Step *Crossing = crossingOf(V);
  return Crossing && (Crossing->K == Step::Kind::Launched ||
                      (Crossing->K == Step::Kind::Copied && Crossing->Detail))
             ? Crossing->Where
             : Run;
}

const Reached *nearestProjectUse(const Reached &R) {
  for (const Reached *Use = &R; Use->By; Use = Use->By)
    if (!Use->By->S->IsLibrary && !Use->By->S->IsImplicit && Use->At)
      return Use;
  return nullptr;
}

void noteUsers(Finding &F, const Reached &R,
               function_ref<bool(const Symbol &)> GoesOn) {
  constexpr size_t MaxUsers = 4;
  const Reached *Use = &R;
  for (size_t Count = 0; Count != MaxUsers && GoesOn(*Use->By->S); ++Count) {
    const Symbol &User = *Use->By->S;
    Use = nearestProjectUse(*Use->By);
    if (!Use)
      return;
    F.Notes.push_back({Use->At, describe(User) + " is needed here"});
  }
}

std::vector<Step> stepsTo(const Step *Last) {
  std::vector<Step> Steps;
  for (; Last; Last = Last->Previous)
    Steps.push_back(*Last);
  std::reverse(Steps.begin(), Steps.end());
  return Steps;
}

static std::string describe(const Step &S) {
  std::string Subject =
      S.Subject.str() == "lambda" ? "a lambda" : quoted(S.Subject);
  std::string As = S.Detail ? " as " + quoted(S.Detail) : "";
  switch (S.K) {
  case Step::Kind::AddressTaken:
    return "the address of " + Subject + " is taken here";
  case Step::Kind::Constructed:
    return Subject + " is constructed here";
  case Step::Kind::Allocated:
    return "allocated by " + Subject;
  case Step::Kind::Created:
    return "the stream is created by " + Subject;
  case Step::Kind::InCall:
    return "in this call of " + Subject;
  case Step::Kind::Passed:
    return "passed to " + Subject + As;
  case Step::Kind::Launched:
    return S.Subject ? "passed to kernel " + Subject + As
                     : "passed to a kernel";
  case Step::Kind::Stored:
    return "stored in " + Subject;
  case Step::Kind::Copied:
    return "copied by " + Subject + (S.Detail ? " to " + quoted(S.Detail) : "");
  case Step::Kind::Returned:
    return "returned by " + Subject;
  }
  return {};
}

void noteSteps(Finding &F, ArrayRef<Step> Steps) {
  constexpr size_t KeptAtEachEnd = 5;
  for (auto [Index, S] : llvm::enumerate(Steps))
    if (Index < KeptAtEachEnd || Index + KeptAtEachEnd >= Steps.size() ||
        S.K == Step::Kind::Launched || S.K == Step::Kind::Copied)
      F.Notes.push_back({S.Where, describe(S)});
}

void noteInputs(Finding &F, StringRef Inputs) {
  if (!Inputs.empty())
    F.Notes.insert(F.Notes.begin(), {{}, "this happens with " + Inputs.str()});
}

void noteOutermostCall(Finding &F, ArrayRef<Location> Calls) {
  if (!Calls.empty() && Calls.front() != F.Where)
    F.Notes.push_back({Calls.front(), "the number comes by way of this call"});
}

std::vector<const Module *> lackingRdc(ArrayRef<const Module *> Modules) {
  std::vector<const Module *> Result;
  llvm::copy_if(Modules, std::back_inserter(Result),
                [](const Module *M) { return !M->Build.Relocatable; });
  return Result;
}

} // namespace culint
