#include "Shell/State.h"

#include "Shell/Unknown.h"
#include "Support/Files.h"

#include "llvm/Support/Process.h"

namespace culint::shell {

static bool isUnknown(const std::optional<Strings> &Value) {
  return Value && Value->size() == 1 && hasUnknown(Value->front()) &&
         withoutUnknowns(Value->front()).empty();
}

Variables::Variables(std::shared_ptr<const Environment> Inherited)
    : Exported(std::move(Inherited)) {
  Values["@"].emplace();
}

std::optional<Strings> Variables::lookup(StringRef Variable) const {
  if (auto It = Values.find(Variable); It != Values.end())
    return It->second;
  if (std::optional<std::string> Value = lookupIn(Exported.get(), Variable))
    return Strings{*Value};
  if (!WhyUnsetIsUnknown.empty())
    return Strings{unknownValue(Variable, WhyUnsetIsUnknown)};
  return std::nullopt;
}

void Variables::set(StringRef Variable, std::optional<Strings> Value) {
  Values[Variable.str()] = std::move(Value);
  if ((Exported && Exported->contains(Variable)) ||
      llvm::sys::Process::GetEnv(Variable))
    exportFromNowOn(Variable);
}

void Variables::exportFromNowOn(StringRef Variable) {
  auto Changed =
      std::make_shared<Environment>(Exported ? *Exported : Environment());
  Strings Value = lookup(Variable).value_or(Strings());
  (*Changed)[Variable] = Value.empty() ? "" : Value.front();
  Exported = std::move(Changed);
}

bool Variables::join(const Variables &Other, StringRef Why) {
  Strings Differing;
  for (const Variables *Side : {&std::as_const(*this), &Other})
    for (const auto &[Variable, Value] : Side->Values)
      if (std::optional<Strings> Own = lookup(Variable);
          Own != Other.lookup(Variable) && !isUnknown(Own))
        Differing.push_back(Variable);
  for (const std::string &Variable : Differing)
    set(Variable, Strings{unknownValue(Variable, Why)});
  if (Other.Exported && Other.Exported != Exported)
    for (StringRef Variable : Other.Exported->keys())
      exportFromNowOn(Variable);
  if (WhyUnsetIsUnknown.empty())
    WhyUnsetIsUnknown = Other.WhyUnsetIsUnknown;
  return !Differing.empty();
}

void State::changeDirectory(StringRef To) {
  PreviousDirectory = Directory;
  Directory = hasUnknown(To) ? To.str() : resolvePath(Directory, To);
  if (!OtherDirectories)
    return;
  std::vector<OtherDirectory> Others;
  if (!To.starts_with("/"))
    for (OtherDirectory Each : *OtherDirectories) {
      Each.Path = resolvePath(Each.Path, To);
      Others.push_back(std::move(Each));
    }
  OtherDirectories =
      std::make_shared<std::vector<OtherDirectory>>(std::move(Others));
}

bool State::join(const State &Other, unsigned Line) {
  std::string Why = formatv("which depends on the test in line {0}", Line);
  bool Changed = Vars.join(Other.Vars, Why);
  if (Directory == Other.Directory || hasUnknown(Directory))
    return Changed;
  Directory = unknownValue("PWD", Why);
  return true;
}

} // namespace culint::shell
