#include "Driver/Draft.h"

#include "Driver/Configure.h"
#include "Facts/Encoding.h"
#include "Frontend/Unsaved.h"
#include "Rules/Check.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace path = llvm::sys::path;

Expected<Project> withSettings(const Project &Built,
                               const CheckOptions &Options) {
  CheckResult Unused;
  Expected<Settings> Chosen =
      loadSettings(Built, Options, Sources(Options.Overlays), Unused);
  if (!Chosen)
    return Chosen.takeError();
  Expected<std::optional<Project>> Configured = configure(Built, *Chosen);
  if (!Configured)
    return Configured.takeError();
  return std::move(*Configured).value_or(Built);
}

bool wasRead(const FileUse &Use) { return Use.Stamp > FileUse::Present; }

} // namespace

DraftView DraftView::failed(const Twine &Why) {
  return {encode(UnitFacts::notAnalysed(Why))};
}

DraftView parseDraft(const Project &Built, UnitId Id, const ViewSpec &Spec,
                     StringRef File, const CheckOptions &Options,
                     function_ref<void(const Stop &)> OnStop) {
  Expected<Project> P = withSettings(Built, Options);
  if (!P)
    return DraftView::failed(toString(P.takeError()));
  FileLog Log;
  DraftView Result;
  size_t Listed = 0;
  auto ListInputs = [&] {
    for (const FileUse &Use : Log.uses(Listed)) {
      ++Listed;
      if (wasRead(Use))
        Result.Inputs.push_back(resolvePath("/", Use.Path.str()));
    }
  };
  ResumedView Seen = parseWithStops(
      P->Units[Id], Spec,
      withUnsaved(llvm::vfs::getRealFileSystem(), Options.Overlays), Log, File,
      Options.Overlays.lookup(File), [&](const Stop &Here) {
        // Once, and not in each fork.
        ListInputs();
        Result.Stops.push_back(Here.Offset);
        OnStop(Here);
      });
  ListInputs();
  if (Seen.Facts.Analysed == Coverage::None)
    for (const FileUse &Use : Log.uses())
      if (!wasRead(Use) && StringRef(Seen.Facts.Problem)
                               .contains(path::filename(Use.Path.str())))
        Result.Inputs.push_back(resolvePath("/", Use.Path.str()));
  Result.Facts = encode(Seen.Facts);
  Result.DependsOnSide = Seen.DependsOnSide;
  Result.LooksOld = Seen.LooksOld;
  return Result;
}

Expected<CheckResult> analyseDraft(Project Built, UnitId Id,
                                   const DraftView &Host,
                                   const std::optional<DraftView> &Device,
                                   CheckOptions Options) {
  // All units stay, since they say where the settings are. No link does.
  Built.Targets = {{.Kind = TargetKind::Unlinked}};
  for (UnitId Each : llvm::seq<UnitId>(Built.Units.size()))
    Built.Targets[0].Inputs.push_back({LinkInput::Kind::Unit, Each});
  Options.GivenFacts.assign(
      Built.Units.size(),
      std::make_shared<std::string>(DraftView::failed("").Facts));
  Options.GivenFacts[Id] = std::make_shared<std::string>(Host.Facts);
  if (Device) {
    UnitFacts Both = decode<UnitFacts>(Host.Facts).value();
    addDeviceView(Both, decode<UnitFacts>(Device->Facts).value());
    Options.GivenFacts[Id] = std::make_shared<std::string>(encode(Both));
  }
  // Nothing of a draft is worth a place in the cache.
  Options.CacheFolder += "/drafts";
  Options.MaxCacheBytes = 1;
  Expected<CheckResult> Result = checkProject(Built, std::move(Options));
  if (Result)
    llvm::erase_if(Result->Incomplete, [](const IncompleteUnit &Lost) {
      return Lost.Reason.empty();
    });
  return Result;
}

std::vector<UnitId> unitsNear(const Project &P, StringRef File) {
  auto Fitness = [&](UnitId Id) {
    const Unit &U = P.Units[Id];
    return std::tuple(
        U.isCuda(), path::stem(U.Source) == path::stem(File),
        commonFolder(path::parent_path(U.Source), path::parent_path(File))
            .size(),
        -static_cast<int>(llvm::count(U.Source, '/')), -static_cast<int>(Id));
  };
  std::vector<UnitId> Order;
  llvm::append_range(Order, llvm::seq<UnitId>(P.Units.size()));
  llvm::sort(Order,
             [&](UnitId A, UnitId B) { return Fitness(A) > Fitness(B); });
  return Order;
}

std::optional<UnitId> findIncluder(const Project &Built, StringRef File,
                                   const CheckOptions &Options) {
  Project P =
      llvm::expectedToOptional(withSettings(Built, Options)).value_or(Built);
  auto AnyIncludes = [&](ArrayRef<UnitId> Ids) {
    FileLog Log;
    surveyUnits(
        llvm::map_to_vector(
            Ids, [&](UnitId Id) -> const Unit * { return &P.Units[Id]; }),
        Log.watch(
            withUnsaved(llvm::vfs::getRealFileSystem(), Options.Overlays)));
    return llvm::any_of(Log.uses(), [&](const FileUse &Use) {
      return wasRead(Use) && resolvePath("/", Use.Path.str()) == File;
    });
  };
  // Units are far cheaper together, so the batches grow until one has it.
  std::vector<UnitId> Order = unitsNear(P, File);
  ArrayRef<UnitId> Rest = Order;
  size_t Size = 1;
  for (; !Rest.empty() && !AnyIncludes(Rest.take_front(Size)); Size *= 2)
    Rest = Rest.drop_front(std::min(Size, Rest.size()));
  Rest = Rest.take_front(Size);
  while (Rest.size() > 1) {
    ArrayRef<UnitId> Half = Rest.take_front(Rest.size() / 2);
    Rest = AnyIncludes(Half) ? Half : Rest.drop_front(Half.size());
  }
  return Rest.empty() ? std::nullopt : std::optional(Rest.front());
}

ArrayRef<const Rule *> rulesWithoutFlow() {
  static const auto Rules =
      llvm::filter_to_vector(allRules(), [](const Rule *R) {
        Project Empty;
        LinkedBuild Build(Empty, {});
        Outcome Unused;
        return !R->Create({*R, Build, {}, Unused})->followsValues();
      });
  return Rules;
}

} // namespace culint
