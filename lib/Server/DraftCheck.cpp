#include "Server/DraftCheck.h"

#include "Facts/Encoding.h"
#include "Support/Text.h"

#include <unistd.h>

namespace culint::server {
namespace {

/// A text to parse, or what came of it.
template <class T> struct Numbered {
  uint64_t Serial = 0;
  T Content;

  void fields(auto &Visit) { Visit(Serial, Content); }
};

/// Forks for the text at hand and for each that \p Server sends, and passes on
/// the answers. Returns only in a fork, with its end of the link. A text that
/// does not fit ends the process.
std::unique_ptr<Task> forkForEachText(Task &Server, uint64_t &Serial,
                                      TextSwitch SwitchTo) {
  std::unique_ptr<Task> Fork;
  for (bool HasText = true;;) {
    std::optional<std::string> Latest;
    while (std::optional<std::string> Message = Server.receive())
      Latest = std::move(Message);
    if (Server.hasEnded())
      _exit(0);
    if (Latest) {
      auto Next = decode<Numbered<std::string>>(*Latest).value();
      Serial = Next.Serial;
      if (!SwitchTo(std::move(Next.Content)))
        _exit(0);
      HasText = true;
    }
    if (std::exchange(HasText, false)) {
      Fork.reset();
      Fork = Task::split();
      if (Fork->isChild())
        return Fork;
    }
    if (Fork)
      if (std::optional<std::string> Message = Fork->receive();
          Message || Fork->hasEnded()) {
        Server.send(Message ? *Message
                            : encode(Numbered<DraftView>{
                                  Serial, DraftView::failed(Fork->fate())}));
        Fork.reset();
      }
    Wakeups When;
    Server.wake(When);
    if (Fork)
      Fork->wake(When);
    When.wait();
  }
}

} // namespace

void DraftCheck::start(StringMap<std::string> Texts) {
  Options.Overlays = std::move(Texts);
  if (hasStaleInputs())
    release();
  ++Serial;
  IsBusy = true;
  Deadline = Clock::now() + Options.UnitTimeLimit;
  Judging.reset();
  Device.Result.reset();
  request(Host);
  if (NeedsDevice)
    request(Device);
}

void DraftCheck::cancel() {
  IsBusy = false;
  Judging.reset();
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
  if (View.Process)
    return View.Process->send(
        encode(Numbered<std::string>{Serial, Options.Overlays.lookup(File)}));
  View.FirstSerial = Serial;
  View.Process = Task::start([&](Task &Server) {
    std::unique_ptr<Task> Parent;
    ViewSpec Spec{.ForOldCode = IsOld, .MayHaveSequels = false};
    if (&View == &Device)
      Spec.Arch = U.Archs.back();
    DraftView Seen =
        parseDraft(Plan, Id, Spec, File, Options, [&](TextSwitch SwitchTo) {
          Parent = forkForEachText(Server, Serial, SwitchTo);
        });
    (Parent ? *Parent : Server)
        .send(encode(Numbered<DraftView>{Serial, std::move(Seen)}));
  });
}

void DraftCheck::collect(ViewParser &View) {
  if (!View.Process)
    return;
  while (std::optional<std::string> Message = View.Process->receive())
    if (auto Got = decode<Numbered<DraftView>>(*Message).value();
        Got.Serial == Serial)
      View.Result = std::move(Got.Content);
  if (!View.Process->hasEnded())
    return;
  std::unique_ptr<Task> Ended = std::move(View.Process);
  if (View.Result || !IsBusy || Judging)
    return;
  if (View.FirstSerial == Serial)
    View.Result = DraftView::failed(Ended->fate());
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
  start(std::move(Options.Overlays));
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
    return giveUp("it took more than " +
                  countOf(Options.UnitTimeLimit.count(), "second"));
  if (!Judging && areViewsReady())
    Judging = Task::start([&](Task &Server) {
      Expected<CheckResult> Result =
          judgeDraft(Plan, Id, *Host.Result, Device.Result, Options);
      Server.send(encodeResult(Result ? *Result
                                      : failure(toString(Result.takeError()))));
    });
  if (!Judging)
    return std::nullopt;
  if (std::optional<std::string> Message = Judging->receive()) {
    cancel();
    Host.Result = Device.Result = std::nullopt;
    return decodeResult(*Message);
  }
  if (Judging->hasEnded())
    return giveUp(Judging->fate());
  return std::nullopt;
}

void DraftCheck::wake(Wakeups &When) const {
  for (const Task *Each :
       {Host.Process.get(), Device.Process.get(), Judging.get()})
    if (Each)
      Each->wake(When);
  if (IsBusy)
    When.at(Deadline);
}

} // namespace culint::server
