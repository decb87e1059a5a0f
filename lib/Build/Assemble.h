#ifndef CULINT_BUILD_ASSEMBLE_H
#define CULINT_BUILD_ASSEMBLE_H

#include "Build/Project.h"
#include "Build/Steps.h"

namespace culint {

/// Connects each link step to the steps that make its inputs. \p CudaPath, if
/// not empty, is the toolkit for every unit.
Expected<Project> assembleProject(const BuildSteps &Steps, StringRef CudaPath);

} // namespace culint

#endif
