#include "Server/ResultEncoding.h"

#include "Facts/Encoding.h"

namespace culint::server {
namespace {

struct StoredResult : CheckResult {
  std::vector<std::string> RuleIds;

  void fields(auto &Visit) {
    Visit(Findings, Incomplete, Notes, StaleNolints, StaleLevel, RuleIds);
  }
};

} // namespace

std::string encodeResult(const CheckResult &Result) {
  StoredResult Stored{Result, {}};
  for (Finding &F : Stored.Findings) {
    Stored.RuleIds.push_back(F.Of->Id.str());
    // Its names would stay in the server for ever.
    F.RequestedFix.reset();
  }
  return encode(Stored);
}

CheckResult decodeResult(StringRef Bytes) {
  StoredResult Stored = decode<StoredResult>(Bytes).value();
  for (auto [F, Id] : llvm::zip_equal(Stored.Findings, Stored.RuleIds))
    F.Of = llvm::cantFail(findRule(Id));
  return Stored;
}

} // namespace culint::server
