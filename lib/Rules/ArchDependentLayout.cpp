#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Null for a name that several classes have.
using ClassIndex = DenseMap<Name, const ClassLayout *>;

ClassIndex indexOf(const View &V) {
  ClassIndex Index;
  for (const ClassLayout &Class : V.Types.Classes)
    if (auto [It, IsNew] = Index.try_emplace(Class.Spelling, &Class); !IsNew)
      It->second = nullptr;
  return Index;
}

const MemberLayout *findMember(const ClassLayout &Class, Name Spelling) {
  auto It = llvm::find_if(Class.Members, [&](const MemberLayout &Member) {
    return Spelling && Member.Spelling == Spelling;
  });
  return It == Class.Members.end() ? nullptr : &*It;
}

std::string amount(uint64_t Bits) {
  return Bits % 8 ? formatv("{0} bits", Bits).str()
                  : formatv("{0} bytes", Bits / 8).str();
}

/// The first member that both sides have, but not in the same bytes. A class
/// at the end may grow harmlessly, which its own comparison decides.
std::string findMovedMember(const ClassLayout &Host,
                            const ClassLayout &Device) {
  for (const MemberLayout &Here : Host.Members) {
    const MemberLayout *There = findMember(Device, Here.Spelling);
    if (!There)
      continue;
    if (Here.Offset != There->Offset)
      return formatv("{0} starts after {1} on the host and after {2} on the "
                     "device",
                     quoted(Here.Spelling), amount(Here.Offset),
                     amount(There->Offset));
    if (Here.Size != There->Size && (!Here.Class || Here.Class != There->Class))
      return formatv("{0} takes {1} on the host and {2} on the device",
                     quoted(Here.Spelling), amount(Here.Size),
                     amount(There->Size));
  }
  return {};
}

class ArchDependentLayoutCheck : public Check {
public:
  using Check::Check;

  void checkModule(const Module &M) override {
    ArrayRef<View> Views = M.Facts->Views;
    if (Views.size() < 2 || !M.isComplete())
      return;
    checkKernels(M);
    for (const View &Device : Views.drop_front()) {
      Comparison C{M, indexOf(Views.front()), indexOf(Device)};
      for (const ClassUse &Shared : Views.front().Types.Uses)
        if (Shared.K != ClassUse::Kind::Touched &&
            M.findReached(Shared.By, Side::Host) &&
            (Shared.K != ClassUse::Kind::Copied ||
             touches(M, Device, Shared.Class)))
          compare(C, Shared, Shared.Class,
                  Shared.K == ClassUse::Kind::Value ? Held::Alone
                                                    : Held::Indirectly);
    }
  }

private:
  enum class Held : uint8_t { Alone, InArray, Indirectly };

  struct Comparison {
    const Module &M;
    ClassIndex OnHost, OnDevice;
    DenseSet<std::pair<Name, unsigned>> Seen;
  };

  static bool touches(const Module &M, const View &V, Name Class) {
    return llvm::any_of(V.Types.Uses, [&](const ClassUse &U) {
      return U.K == ClassUse::Kind::Touched && U.Class == Class &&
             M.findReached(U.By, V.IsHost ? Side::Host : Side::Device);
    });
  }

  /// Whether the device's code steps through an array of elements of that size.
  static bool indexes(const Module &M, uint64_t Size) {
    auto Steps = [&](const Instruction &I) {
      return I.Op == Opcode::Element && I.Number == static_cast<int64_t>(Size);
    };
    return llvm::any_of(M.reached(Side::Device), [&](const Reached &R) {
      return llvm::any_of(R.S->Code->Instructions, Steps);
    });
  }

  /// A pointer that the host only passes on may lead to any layout. Other units
  /// have no record of classes, so there a member is known by name and place.
  bool hostReliesOn(const Module &M, const ClassLayout &Class) {
    if (touches(M, M.Facts->Views.front(), Class.Spelling))
      return true;
    if (!HostMembers) {
      HostMembers.emplace();
      for (const Module &Other : Build.modules())
        for (const Reached &R : Other.reached(Side::Host))
          for (const Instruction &I : R.S->Code->Instructions)
            if (I.Op == Opcode::Field && Other.Facts->Views.size() == 1 &&
                !R.S->IsLibrary && R.S->hasHostCode())
              HostMembers->insert({I.Label, I.Number});
    }
    return llvm::any_of(Class.Members, [&](const MemberLayout &Member) {
      return Member.Spelling &&
             HostMembers->contains({Member.Spelling, Member.Offset / 8});
    });
  }

  void compare(Comparison &C, const ClassUse &Shared, Name Class, Held How) {
    const ClassLayout *Host = C.OnHost.lookup(Class);
    const ClassLayout *Device = C.OnDevice.lookup(Class);
    if (!Host || !Device ||
        !C.Seen.insert({Class, static_cast<unsigned>(How)}).second)
      return;
    std::string Moved = findMovedMember(*Host, *Device);
    bool IsResized = Host->Size != Device->Size;
    if ((IsResized || !Moved.empty()) && How == Held::Indirectly &&
        !hostReliesOn(C.M, *Host))
      return;

    // A member's class comes first: if that differs, it is the cause.
    size_t Before = Reported;
    for (const MemberLayout &Member : Host->Members)
      if (Member.Class)
        compare(C, Shared, Member.Class,
                Member.IsPointer ? Held::Indirectly
                : Member.IsArray ? Held::InArray
                                 : Held::Alone);
    if (Reported != Before)
      return;
    if (!Moved.empty())
      reportClass("member-offset", C.M, Shared, *Host, *Device, Moved);
    else if (IsResized &&
             (How == Held::InArray ||
              (How == Held::Indirectly && indexes(C.M, Device->Size))))
      reportClass("element-size", C.M, Shared, *Host, *Device,
                  formatv("an element takes {0} bytes on the host and {1} on "
                          "the device",
                          Host->Size, Device->Size));
  }

  void reportClass(StringRef Pattern, const Module &M, const ClassUse &Shared,
                   const ClassLayout &Host, const ClassLayout &Device,
                   const std::string &Difference) {
    ++Reported;
    Finding &F = report(Pattern, Host.Where,
                        "the layout of " + quoted(Host.Spelling) +
                            " depends on __CUDA_ARCH__: " + Difference);
    auto NoteExtra = [&](const ClassLayout &Has, const ClassLayout &Lacks,
                         StringRef Owner) {
      for (const MemberLayout &Member : Has.Members)
        if (Member.Spelling && !findMember(Lacks, Member.Spelling))
          return F.Notes.push_back(
              {Member.Where,
               ("only the " + Owner + " has " + quoted(Member.Spelling))
                   .str()});
    };
    NoteExtra(Host, Device, "host");
    NoteExtra(Device, Host, "device");
    const Symbol &By = *M.find(Shared.By, Side::Host);
    std::string What = Shared.Class == Host.Spelling
                           ? "it"
                           : quoted(Shared.Class) + ", which leads to it,";
    F.Notes.push_back(
        {Shared.Where,
         What +
             (Shared.K == ClassUse::Kind::Copied ? " is copied by "
              : By.isKernel()                    ? " is passed to "
                                                 : " is shared through ") +
             describe(By)});
    F.Help.push_back("give " + quoted(Host.Spelling) +
                     " the same members, types and alignment on both sides; "
                     "test __CUDA_ARCH__ only inside function bodies");
  }

  void checkKernels(const Module &M) {
    // Each view numbers lambdas and unnamed classes for itself.
    DenseSet<Name> OnDevice;
    for (const View &V : llvm::drop_begin(M.Facts->Views))
      for (const std::shared_ptr<const Symbol> &S : V.Symbols)
        if (S->isKernel())
          OnDevice.insert(S->Spelling);
    for (const Reached &R : M.reached(Side::Host)) {
      const Symbol &S = *R.S;
      if (!S.isKernel() || !S.IsDefined || S.IsLibrary ||
          OnDevice.contains(S.Spelling) || mayHaveTwin(M, S))
        continue;
      Location Launch = findUse(R);
      if (!Launch)
        continue;
      Finding &F = report("missing-kernel", Launch,
                          describe(S) + " is " +
                              (S.Template ? "instantiated" : "defined") +
                              " only while __CUDA_ARCH__ is undefined, so it "
                              "has no device code");
      F.Cause = S.Key.str().str();
      F.Notes.push_back({S.Where, "defined here"});
      F.Help.push_back(
          S.Instantiation
              ? "use it with the same arguments whether or not __CUDA_ARCH__ "
                "is defined, or add outside any such test:\n" +
                    S.Instantiation.str().str()
              : "define and use it outside any test of __CUDA_ARCH__; its body "
                "may have one");
    }
  }

  /// nvcc names the device's instantiation in the host's code, where a class
  /// that only the device has may be an alias that leads to \p Kernel.
  static bool mayHaveTwin(const Module &M, const Symbol &Kernel) {
    const View &Host = M.Facts->Views[0], &Device = M.Facts->Views[1];
    auto HasOwnClass = [&](const Symbol &Twin) {
      return llvm::any_of(Device.Types.Classes, [&](const ClassLayout &Class) {
        return Twin.Spelling.str().contains(Class.Spelling.str()) &&
               llvm::none_of(Host.Types.Classes, [&](const ClassLayout &Other) {
                 return Other.Spelling == Class.Spelling;
               });
      });
    };
    return Kernel.Template && llvm::any_of(Device.Symbols, [&](const auto &S) {
             return S->Template == Kernel.Template &&
                    !M.find(S->Key, Side::Host) && HasOwnClass(*S);
           });
  }

  static Location findUse(const Reached &Kernel) {
    if (const Reached *Use = nearestProjectUse(Kernel))
      return Use->At;
    // A kernel that is always emitted has no first user on record.
    for (const Reached &R : Kernel.In->reached(Side::Host))
      for (const Instruction &I : R.S->Code->Instructions)
        if (I.Op == Opcode::Function && I.Label == Kernel.S->Key &&
            !R.S->IsLibrary)
          return I.Where;
    return {};
  }

  size_t Reported = 0;
  std::optional<DenseSet<std::pair<Name, int64_t>>> HostMembers;
};

constexpr StringLiteral Patterns[] = {"member-offset", "element-size",
                                      "missing-kernel"};

} // namespace

extern const Rule ArchDependentLayout = {
    "arch-dependent-layout", Level::Error,
    "A shared type's layout, or a kernel's existence, depends on __CUDA_ARCH__",
    Patterns, create<ArchDependentLayoutCheck>};

} // namespace culint
