// The language server.

#ifndef CULINT_SERVER_SERVER_H
#define CULINT_SERVER_SERVER_H

#include "Build/Load.h"
#include "Driver/Driver.h"

namespace culint::server {

/// Speaks the protocol on standard input and output, in the folder that the
/// editor names. Returns whether the editor shut it down before it left.
Expected<bool> serve(BuildInput Input, CheckOptions Options);

} // namespace culint::server

#endif
