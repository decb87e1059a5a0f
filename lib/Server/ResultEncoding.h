#ifndef CULINT_SERVER_RESULTENCODING_H
#define CULINT_SERVER_RESULTENCODING_H

#include "Driver/Driver.h"

namespace culint::server {

/// For a fork to send to the server. It keeps only what an editor is shown.
std::string encodeResult(const CheckResult &Result);
CheckResult decodeResult(StringRef Bytes);

} // namespace culint::server

#endif
