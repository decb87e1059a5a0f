#include "Rules/ThreadCheck.h"

#include "Rules/Wording.h"

namespace culint {

static std::string describeShape(const BlockShape &Shape) {
  std::string Text = std::to_string(Shape[0]);
  for (unsigned Axis : {1, 2})
    if (Shape[Axis] * Shape[2] != 1)
      Text += formatv(" x {0}", Shape[Axis]);
  return Text + (Text == "1" ? " thread" : " threads");
}

void ThreadCheck::add(ThreadPoint &At, StringRef Pattern, const Site &Place,
                      std::string Message, std::vector<Note> Notes,
                      std::string Help, std::vector<Location> Route) {
  if (Reported.contains({lineOf(Place.Where), Route}))
    return;
  for (const Site *In = &Place; In->Caller; In = In->Caller)
    Notes.push_back(
        {In->Caller->Where, "in " + quoted(In->Function) + ", called here"});
  const KernelLaunch &Run = At.launch();
  std::string Kernel = "kernel " + quoted(Run.Kernel.S->Spelling),
              Shape = describeShape(At.terms().Shape);
  Notes.push_back({Run.Where ? Run.Where : Run.Kernel.S->Where,
                   At.isTrial()
                       ? formatv("the size of the blocks of {0} is not known, "
                                 "so {1} were tried",
                                 Kernel, Shape)
                             .str()
                       : Kernel + " is launched with blocks of " + Shape});
  At.onceSettled([this, Pattern, Where = Place.Where,
                  Message = std::move(Message), Notes = std::move(Notes),
                  Help = std::move(Help), Route = std::move(Route)]() mutable {
    if (!Where || !Reported.emplace(lineOf(Where), Route).second)
      return;
    Finding &F = report(Pattern, Where, Message);
    llvm::erase_if(Notes, [](const Note &Each) { return !Each.Where; });
    F.Cause = causeAt(lineOf(Where));
    F.Route = std::move(Route);
    F.Notes = std::move(Notes);
    F.Help.push_back(std::move(Help));
  });
}

std::string describeThread(ThreadPoint &At, ThreadId Thread) {
  const ThreadTerms &Terms = At.terms();
  auto Along = [&](unsigned Axis) { return Terms.index(Axis).in(Thread); };
  if (Terms.Shape[2] != 1)
    return formatv("thread ({0}, {1}, {2})", Along(0), Along(1), Along(2));
  if (Terms.Shape[1] != 1)
    return formatv("thread ({0}, {1})", Along(0), Along(1));
  return formatv("thread {0}", Thread);
}

StringRef describe(MemoryAccess::Kind K) {
  return K == MemoryAccess::Kind::Read    ? "reads"
         : K == MemoryAccess::Kind::Write ? "writes"
                                          : "updates";
}

std::string describePlace(ThreadPoint &At, const Form &Address,
                          ThreadId Thread) {
  const ThreadObject &In = At.object(Address.Base);
  // A function's own variable needs no scope.
  StringRef Spelling = In.Spelling.str();
  std::string Text = quoted(Spelling.substr(Spelling.rfind(':') + 1));
  if (Address.hasExactOffset() &&
      (Address.Known.Term || Address.Known.Constant != 0))
    Text += formatv(" at byte {0}", Address.Known.in(Thread));
  return Text;
}

} // namespace culint
