#include "Rules/AddressGetters.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

void forEachAddress(const Module &M, const Symbol &S,
                    function_ref<void(const Symbol &, Location)> Visit) {
  for (const std::shared_ptr<const Symbol> &User :
       M.Facts->Views.front().Symbols)
    for (const Instruction &I : User->Code->Instructions)
      if (I.usesSymbol() && !I.isCall() && I.Label == S.Key)
        Visit(*User, I.Where);
}

/// A global's initialiser may run before the device's code is registered.
bool isInHostFunction(const Module &M, const Symbol &S, Location Use) {
  bool IsFound = false, IsElsewhere = false;
  forEachAddress(M, S, [&](const Symbol &User, Location Where) {
    if (Where == Use)
      (User.isFunction() && !User.hasDeviceCode() ? IsFound : IsElsewhere) =
          true;
  });
  return IsFound && !IsElsewhere;
}

/// `ops::add<int>` gives `ops_add_int_`.
std::string prefixFor(StringRef Spelling) {
  std::string Result;
  for (char C : (Spelling + " ").str())
    if (llvm::isAlnum(C) || !llvm::isASCII(C))
      Result += C;
    else if (!Result.empty() && Result.back() != '_')
      Result += '_';
  return Result;
}

constexpr const char *OfFunction =
    R"(static __device__ decltype(&{0}) {1}on_device = &{0};
static decltype(&{0}) {1}device_address() {{
  decltype(&{0}) address = nullptr;
  cudaMemcpyFromSymbol(&address, {1}on_device, sizeof address);
  return address;
})";

constexpr const char *OfVariable =
    R"(static decltype(&{0}) {1}device_address() {{
  void *address = nullptr;
  cudaGetSymbolAddress(&address, {0});
  return static_cast<decltype(&{0})>(address);
})";

} // namespace

std::vector<Location> hostAddressesOf(const Module &M, const Symbol &S) {
  std::vector<Location> Places;
  forEachAddress(M, S, [&](const Symbol &User, Location Where) {
    if (User.hasHostCode())
      Places.push_back(Where);
  });
  llvm::sort(Places);
  return Places;
}

bool callAddressGetter(const Module &M, const Symbol &S, Location Use,
                       Location FirstUse, FixRequest &Into) {
  StringRef Spelling = S.Spelling.str();
  // A header may reach the host compiler too, and the getter's own variable
  // would hide one of its name.
  if (!M.Build.isCuda() || Use.File.str() != M.Build.Source ||
      Spelling == "address" || !isInHostFunction(M, S, Use))
    return false;
  std::string Prefix = prefixFor(Spelling);
  Into.Changes.push_back(
      {.K = Change::Kind::DeclareBefore,
       .At = FirstUse.File == Use.File ? FirstUse : Use,
       .Subject = Name(Prefix + "device_address"),
       .New = formatv(S.isFunction() ? OfFunction : OfVariable, Spelling,
                      Prefix)});
  Into.Changes.push_back({.K = S.isFunction() ? Change::Kind::ReplaceFunction
                                              : Change::Kind::ReplaceVariable,
                          .At = Use,
                          .Subject = S.Spelling,
                          .New = Prefix + "device_address()"});
  // `ops::add<int>` is looked up as `add`.
  StringRef Word = Spelling.split('<').first;
  Word = Word.substr(Word.rfind(':') + 1);
  llvm::append_values(
      Into.Words, Meaning{Name(Word), Meaning::Kind::Exactly, S.Key},
      Meaning{Name(Prefix + "device_address"), Meaning::Kind::Added},
      Meaning{Name(Prefix + "on_device"), Meaning::Kind::Added},
      Meaning{Name(S.isFunction() ? "cudaMemcpyFromSymbol"
                                  : "cudaGetSymbolAddress")});
  return true;
}

} // namespace culint
