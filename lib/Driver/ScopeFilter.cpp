#include "Driver/ScopeFilter.h"

#include "Build/Invocation.h"
#include "Support/Error.h"
#include "Suppress/Causes.h"

#include "llvm/Support/FileSystem.h"

namespace culint {

static std::vector<Location> placesOf(const Finding &F) {
  std::vector<Location> Places = F.Route;
  Places.push_back(F.Where);
  for (const Note &Step : F.Notes)
    Places.push_back(Step.Where);
  return Places;
}

Error ScopeFilter::prepare(const Project &P) {
  for (const std::string &Path : Options.Only) {
    // A slip of the pen must not pass for a clean result.
    if (!llvm::sys::fs::exists(Path))
      return makeError("cannot limit the report to '" + Path +
                       "': it does not exist");
    Only.push_back(resolvePath(currentDirectory(), Path));
    if (languageOfFile(Path) && llvm::none_of(P.Units, [&](const Unit &U) {
          return U.Source == Only.back();
        }))
      Result.Notes.push_back(
          "no command of the build compiles '" + Path +
          "', so it is checked only if another file includes it; if it is new, "
          "configure the build again");
  }
  if (!Options.Since.empty()) {
    if (Error E = Commit::forkPoint(Result.Root, Options.Since, Result.Notes)
                      .moveInto(Base))
      return E;
    Changed.emplace(*Base);
  }
  return Error::success();
}

bool ScopeFilter::isInPaths(Location Where) const {
  return Only.empty() || llvm::any_of(Only, [&](StringRef Path) {
           return isUnder(Where.File.str(), Path);
         });
}

Expected<bool> ScopeFilter::isTouched(ArrayRef<Location> Places) {
  for (Location Place : Places) {
    if (!isInPaths(Place))
      continue;
    if (!Changed)
      return true;
    if (Expected<bool> IsNew = Changed->touch(Place, Files); !IsNew || *IsNew)
      return IsNew;
  }
  return false;
}

Error ScopeFilter::apply(FindingsAt KnownAt) {
  if (Only.empty() && !Base)
    return Error::success();
  Error Failure = Error::success();
  auto IsElsewhere = [&](ArrayRef<Location> Places) {
    bool IsIn = true;
    if (!Failure)
      Failure = isTouched(Places).moveInto(IsIn);
    return !IsIn;
  };
  llvm::erase_if(Result.Suppressed, [&](const SuppressedFinding &S) {
    return IsElsewhere(placesOf(S.Found));
  });
  llvm::erase_if(Result.StaleNolints,
                 [&](const Note &N) { return IsElsewhere(N.Where); });

  // An edit can cause a finding far from any line that it touches.
  std::vector<bool> Drops, MayBeNew;
  forEachCause(Result.Findings, [&](const Finding &F) {
    std::vector<Location> Places = placesOf(F);
    Drops.push_back(IsElsewhere(Places));
    MayBeNew.push_back(
        Base && Drops.back() &&
        llvm::any_of(Places, std::bind_front(&ScopeFilter::isInPaths, this)));
  });
  if (Failure)
    return Failure;
  if (llvm::is_contained(MayBeNew, true)) {
    Expected<std::vector<Identity>> Known = KnownAt(*Base);
    if (!Known)
      return Known.takeError();
    std::vector<bool> IsKnown =
        matchIdentities(identitiesOf(Result.Findings, Result.Root, Files),
                        *Known, Result.Root, Files);
    for (size_t Index = 0; Index != Drops.size(); ++Index)
      if (MayBeNew[Index])
        Drops[Index] = IsKnown[Index];
  }
  auto Next = Drops.begin();
  Result.ElsewhereCount =
      dropCauses(Result.Findings, [&](const Finding &) -> bool {
        return *Next++;
      }).size();
  return Error::success();
}

} // namespace culint
