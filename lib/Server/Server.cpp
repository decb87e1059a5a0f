#include "Server/Server.h"

#include "Server/ProbeRuns.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/TemporaryFolder.h"
#include "Support/Version.h"

#include <csignal>

namespace culint::server {
namespace {

using json::Value;

std::optional<Cursor> cursorOf(const Value &At) {
  Cursor Result{memberOf(At, "line").getAsInteger().value_or(-1),
                memberOf(At, "character").getAsInteger().value_or(-1)};
  return Result.Line < 0 || Result.Character < 0 ? std::nullopt
                                                 : std::optional(Result);
}

bool holds(const Value &List, const Value &Item) {
  return List.getAsArray() && llvm::is_contained(*List.getAsArray(), Item);
}

Expected<std::string> applyChanges(std::string Text, const Value &Changes) {
  if (!Changes.getAsArray())
    return makeError("it has no list of changes");
  for (const Value &Change : *Changes.getAsArray()) {
    std::optional<StringRef> New = memberOf(Change, "text").getAsString();
    std::optional<Cursor> Begin = cursorOf(memberOf(Change, "range.start"));
    std::optional<Cursor> End = cursorOf(memberOf(Change, "range.end"));
    if (New && memberOf(Change, "range") == nullptr) {
      Text = *New;
      continue;
    }
    if (!New || !Begin || !End || *End < *Begin)
      return makeError("a change lacks its text or a valid range");
    EditorLines In(Text);
    Text = (In.Text.take_front(In.offsetOf(*Begin)) + *New +
            In.Text.substr(In.offsetOf(*End)))
               .str();
  }
  return Text;
}

class Server {
public:
  Server(BuildInput Input, CheckOptions Options)
      : Input(std::move(Input)), Options(std::move(Options)) {}

  bool run() && {
    while (!HasExited && !Link.hasEnded()) {
      Wakeups When;
      Link.wake(When);
      if (Work)
        Work->wake(When);
      Probes.wake(When);
      When.wait();
      // All that has come is read first, so that only the latest text is
      // parsed.
      while (!HasExited)
        if (std::optional<Value> Message = Link.receive())
          dispatch(*Message);
        else
          break;
      if (Work && !HasExited)
        advance();
    }
    return IsShutDown;
  }

private:
  void dispatch(const Value &Message) {
    const Value &Id = memberOf(Message, "id");
    const Value &Params = memberOf(Message, "params");
    std::optional<StringRef> Method = memberOf(Message, "method").getAsString();
    if (!Method) {
      const json::Object *Members = Message.getAsObject();
      if (!Members || !(Members->get("result") || Members->get("error")))
        Link.fail(Id, Failure::InvalidRequest, "the message has no method");
      else
        Out.takeResponse(Id, /*IsGranted=*/!Members->get("error"));
    } else if (Id != nullptr) {
      onRequest(Id, *Method, Params);
    } else if (Method == "exit") {
      HasExited = true;
    } else if (Method == "initialized" && IsInitialized && !Work &&
               !IsShutDown) {
      begin();
    } else if (Work) {
      if (Error E = onNotification(*Method, Params))
        Out.tell(MessageType::Log, "cannot follow '" + Method->str() +
                                       "': " + toString(std::move(E)));
    }
  }

  void onRequest(const Value &Id, StringRef Method, const Value &Params) {
    if (IsShutDown || (IsInitialized && Method == "initialize"))
      return Link.fail(Id, Failure::InvalidRequest,
                       IsShutDown ? "the server has been shut down"
                                  : "the server is initialized already");
    if (Method == "initialize")
      return initialize(Id, Params);
    if (Method == "shutdown" && IsInitialized) {
      IsShutDown = true;
      Work.reset();
      Probes.stop();
      return Link.reply(Id, nullptr);
    }
    if (!Work)
      return Link.fail(Id, Failure::NotInitialized,
                       "the server is not initialized");
    if (Method == "workspace/executeCommand")
      return Probes.start(Id, Params, *Work);
    if (Method == "culint/settle") {
      Work->rescan(/*Anywhere=*/false);
      return Settling.push_back(Id);
    }
    bool IsHover = Method == "textDocument/hover";
    if (!IsHover && Method != "textDocument/codeAction")
      return Link.fail(Id, Failure::MethodNotFound,
                       "unknown method '" + Method + "'");
    std::string Path = documentOf(Params);
    std::optional<Cursor> Begin =
        cursorOf(memberOf(Params, IsHover ? "position" : "range.start"));
    std::optional<Cursor> End = cursorOf(memberOf(Params, "range.end"));
    if (!Begin || !(IsHover || End))
      return Link.fail(Id, Failure::InvalidParams,
                       "no valid position is given");
    const Value &Only = memberOf(Params, "context.only");
    if (!Work->Documents.contains(Path) ||
        (Only != nullptr && !holds(Only, "quickfix")))
      return Link.reply(Id, nullptr);
    Presenter Now(*Work, Client);
    Link.reply(Id, IsHover ? Now.hover(Path, *Begin)
                           : Now.actions(Path, Begin->Line, End->Line));
  }

  void initialize(const Value &Id, const Value &Params) {
    auto Can = [&](StringRef What) -> const Value & {
      return memberOf(memberOf(Params, "capabilities"), What);
    };
    Client.Root = pathOf(memberOf(Params, "rootUri"));
    if (const json::Array *Folders =
            memberOf(Params, "workspaceFolders").getAsArray();
        Client.Root.empty() && Folders && !Folders->empty())
      Client.Root = pathOf(memberOf(Folders->front(), "uri"));
    if (!Client.Root.empty())
      if (std::error_code Cause = llvm::sys::fs::set_current_path(Client.Root))
        return Link.fail(Id, Failure::InvalidParams,
                         "cannot enter '" + Client.Root +
                             "': " + Cause.message());
    Client.ResolvedRoot = resolvePath("/", currentDirectory());
    Client.Root = Client.Root.empty() ? Client.ResolvedRoot
                                      : StringRef(Client.Root).rtrim('/').str();
    Client.ShowsSteps =
        Can("textDocument.publishDiagnostics.relatedInformation") == true;
    Client.ShowsMarkdown =
        holds(Can("textDocument.hover.contentFormat"), "markdown");
    Client.TakesVersionedEdits =
        Can("workspace.workspaceEdit.documentChanges") == true;
    Client.ShowsProgress = Can("window.workDoneProgress") == true;
    WatchesFiles =
        Can("workspace.didChangeWatchedFiles.dynamicRegistration") == true;
    IsInitialized = true;

    constexpr int Incremental = 2;
    json::Object Offered{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", json::Object{{"openClose", true},
                                          {"change", Incremental},
                                          {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider", json::Object{{"codeActionKinds", {"quickfix"}}}},
        {"executeCommandProvider", json::Object{{"commands", {ProbeCommand}}}}};
    Link.reply(
        Id, json::Object{{"capabilities", std::move(Offered)},
                         {"serverInfo", json::Object{{"name", "culint"},
                                                     {"version", version()}}}});
  }

  void begin() {
    Work.emplace(Input, Options, std::bind_front(&Publisher::tell, &Out));
    if (!WatchesFiles)
      return;
    // For the headers that no open file includes.
    json::Object Headers{{"globPattern", "**/*.{h,hh,hpp,hxx,cuh,inl,inc}"}};
    json::Object Registration{
        {"id", "headers"},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions",
         json::Object{{"watchers", json::Array{std::move(Headers)}}}}};
    Link.call(
        "watch", "client/registerCapability",
        json::Object{{"registrations", json::Array{std::move(Registration)}}});
  }

  static std::string documentOf(const Value &Params) {
    std::string Path = pathOf(memberOf(Params, "textDocument.uri"));
    return Path.empty() ? Path : resolvePath("/", Path);
  }

  Error onNotification(StringRef Method, const Value &Params) {
    if (Method == "textDocument/didSave" ||
        Method == "workspace/didChangeWatchedFiles")
      Work->rescan(/*Anywhere=*/true);
    std::string Path = documentOf(Params);
    if (Path.empty())
      return Error::success();
    const Value &About = memberOf(Params, "textDocument");
    int64_t Version = memberOf(About, "version").getAsInteger().value_or(0);
    if (Method == "textDocument/didOpen") {
      std::optional<StringRef> Text = memberOf(About, "text").getAsString();
      if (!Text)
        return makeError("it has no text");
      Work->open(Path, *memberOf(About, "uri").getAsString(), Version,
                 Text->str());
      return Error::success();
    }
    auto It = Work->Documents.find(Path);
    if (It == Work->Documents.end())
      return makeError("'" + Path + "' is not open");
    if (Method == "textDocument/didClose")
      Work->close(Path);
    if (Method != "textDocument/didChange")
      return Error::success();
    Expected<std::string> Text =
        applyChanges(It->second.Text, memberOf(Params, "contentChanges"));
    if (Text)
      Work->change(Path, Version, std::move(*Text));
    return Text.takeError();
  }

  void advance() {
    if (Work->advance())
      Out.showDiagnostics(*Work);
    Out.showProgress(Work->progress());
    Probes.advance();
    if (!Settling.empty() && Work->isSettled())
      for (const Value &Id : std::exchange(Settling, {}))
        Link.reply(Id, nullptr);
  }

  BuildInput Input;
  CheckOptions Options;
  Connection Link;
  Editor Client;
  Publisher Out{Link, Client};
  ProbeRuns Probes{Link, Client, Out};
  std::optional<Workspace> Work;
  bool IsInitialized = false, IsShutDown = false, HasExited = false;
  bool WatchesFiles = false;

  std::vector<Value> Settling;
};

} // namespace

Expected<bool> serve(BuildInput Input, CheckOptions Options) {
  std::signal(SIGPIPE, SIG_IGN);
  // Without any cache, each edit would cost the whole project's parse.
  namespace fs = llvm::sys::fs;
  std::unique_ptr<TemporaryFolder> Scratch;
  if (!Options.NeedsCache && (Options.CacheFolder.empty() ||
                              fs::create_directories(Options.CacheFolder) ||
                              !fs::can_write(Options.CacheFolder))) {
    if (Error E = TemporaryFolder::create().moveInto(Scratch))
      return E;
    Options.CacheFolder = Scratch->path();
  }
  return Server(std::move(Input), std::move(Options)).run();
}

} // namespace culint::server
