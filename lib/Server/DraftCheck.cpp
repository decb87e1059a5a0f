#include "Server/DraftCheck.h"

#include "Facts/Encoding.h"
#include "Server/ParserChain.h"
#include "Server/ResultEncoding.h"

namespace culint::server {

void DraftCheck::ViewParser::noteEdit(StringRef Before, StringRef After) {
  if (Before == After)
    return;
  size_t Same = std::ranges::mismatch(Before, After).in1 - Before.begin();
  Stops.erase(llvm::upper_bound(Stops, Same), Stops.end());
  Bookmark = Stops.empty() ? 0 : Stops.back();
}

void DraftCheck::start(StringMap<std::string> Texts) {
  for (ViewParser *View : {&Host, &Device})
    View->noteEdit(Options.Overlays.lookup(File), Texts.lookup(File));
  Options.Overlays = std::move(Texts);
  if (hasStaleInputs())
    release();
  ++Serial;
  IsBusy = true;
  Deadline = Clock::now() + Options.UnitTimeLimit;
  Analysis.reset();
  Device.Result.reset();
  request(Host);
  if (NeedsDevice)
    request(Device);
}

void DraftCheck::cancel() {
  IsBusy = false;
  Analysis.reset();
}

void DraftCheck::release() {
  Host = {};
  Device = {};
  Changed.clear();
}

bool DraftCheck::hasStaleInputs() const {
  return llvm::any_of(Changed.keys(),
                      [&](StringRef Path) { return Inputs.contains(Path); });
}

void DraftCheck::request(ViewParser &View) {
  View.Result.reset();
  ParseRequest Wanted{Serial, View.Bookmark, Options.Overlays.lookup(File)};
  if (View.Process)
    return View.Process->send(encode(Wanted));
  View.FirstSerial = Serial;
  View.Process = ProcessLink::start([&](ProcessLink &Server) {
    ParserChain Chain(Server, std::move(Wanted), Options);
    ViewSpec Spec{.ForOldCode = IsOld, .MayHaveSequels = false};
    if (&View == &Device)
      Spec.Arch = U.Archs.back();
    Chain.answer(parseDraft(Plan, Id, Spec, File, Options,
                            [&](const Stop &Here) { Chain.onStop(Here); }));
  });
}

void DraftCheck::collect(ViewParser &View) {
  if (!View.Process)
    return;
  while (std::optional<std::string> Message = View.Process->receive())
    if (auto Got = decode<ParseAnswer>(*Message).value();
        Got.Serial == Serial) {
      View.Stops = std::move(Got.View.Stops);
      View.Result = std::move(Got.View);
    }
  if (!View.Process->hasEnded())
    return;
  std::unique_ptr<ProcessLink> Ended = std::move(View.Process);
  if (View.Result || !IsBusy || Analysis)
    return;
  if (View.FirstSerial == Serial)
    View.Result = DraftView::failed(Ended->exitReason());
  else
    request(View);
}

/// Also starts the parses that those so far show to be needed.
bool DraftCheck::areViewsReady() {
  if (!Host.Result)
    return false;
  bool HadDevice =
      std::exchange(NeedsDevice, U.isCuda() && Host.Result->DependsOnSide);
  if (!NeedsDevice)
    Device = {};
  else if (!HadDevice)
    request(Device);
  if (NeedsDevice && !Device.Result)
    return false;

  Inputs.clear();
  bool LooksOld = false;
  for (const ViewParser *View : {&Host, &Device})
    if (View->Result) {
      Inputs.insert_range(View->Result->Inputs);
      LooksOld |= View->Result->LooksOld && U.isCuda();
    }
  if (!hasStaleInputs() && (IsOld || !LooksOld))
    return true;
  IsOld |= LooksOld;
  release();
  start(Options.Overlays);
  return false;
}

CheckResult DraftCheck::failure(const Twine &Why) const {
  return {.Incomplete = {{.Source = U.Source, .Reason = Why.str()}}};
}

CheckResult DraftCheck::giveUp(const Twine &Why) {
  cancel();
  release();
  return failure(Why);
}

std::optional<CheckResult> DraftCheck::advance() {
  collect(Host);
  collect(Device);
  if (!IsBusy)
    return std::nullopt;
  if (Clock::now() >= Deadline)
    return giveUp(timeLimitMessage("it", Options.UnitTimeLimit));
  if (!Analysis && areViewsReady())
    Analysis = ProcessLink::start([&](ProcessLink &Server) {
      Expected<CheckResult> Result =
          analyseDraft(Plan, Id, *Host.Result, Device.Result, Options);
      Server.send(encodeResult(Result ? *Result
                                      : failure(toString(Result.takeError()))));
    });
  if (!Analysis)
    return std::nullopt;
  if (std::optional<std::string> Message = Analysis->receive()) {
    cancel();
    Host.Result = Device.Result = std::nullopt;
    return decodeResult(*Message);
  }
  if (Analysis->hasEnded())
    return giveUp(Analysis->exitReason());
  return std::nullopt;
}

void DraftCheck::wake(Wakeups &When) const {
  for (const ProcessLink *Each :
       {Host.Process.get(), Device.Process.get(), Analysis.get()})
    if (Each)
      Each->wake(When);
  if (IsBusy)
    When.at(Deadline);
}

} // namespace culint::server
