# cuFFT. A plan's words are its stream, a mark, and the elements in all its signals and in their spectra, if the signals
# are real. The mark is 1 until something without a model gets the plan: with a callback, a buffer may have any size.
version: 1

steps:
  cufft-create: [{wait: all}, {create: all, owned: true, as: made}, {store: made + 8, value: 1, bytes: 4}]
  cufft-new-plan: [cufft-create, {store: plan, value: made, bytes: 4}]
  cufft-old-plan: [{wait: all}, {let: plan, as: made}, {havoc: workSize}]
  # There are so many `lines` of the `last` dimension, which is the one that a real signal halves.
  cufft-sizes:
    - {store: made + 16, value: "max(lines, 0) * last"}
    - {store: made + 24, value: "max(lines, 0) * (last > 0) * (last / 2 + 1)"}
  cufft-1d: [{let: 0 + batch, as: lines}, {let: 0 + nx, as: last}, cufft-sizes]
  cufft-2d: [{let: 0 + nx, as: lines}, {let: 0 + ny, as: last}, cufft-sizes]
  cufft-3d: [{let: nx * ny, as: lines}, {let: 0 + nz, as: last}, cufft-sizes]
  # An advanced layout may overlap its signals, and is given no extent.
  cufft-many:
    - {let: (inembed == 0) * (onembed == 0) * batch, as: lines}
    - {let: lines * int(n), as: lines, if: rank > 1}
    - {let: lines * int(n + 4), as: lines, if: rank > 2}
    - {let: 0 + int(n + 4 * (rank - 1)), as: last}
    - cufft-sizes
  cufft-spans:
    - {settle: int(plan + 8), value: 0, as: known}
    - {let: known * long(plan + 16), as: whole}
    - {let: known * long(plan + 24), as: half}
  # The padding of a transform in place goes past these spans.
  cufft-submit: [{output: odata}, {submit: load(plan)}]

models:
  - {name: cufftCreate, params: [handle], effects: [cufft-create, {store: handle, value: made, bytes: 4}]}
  - {name: cufftDestroy, params: [plan], effects: [{wait: all}, {destroy: plan}]}
  - {name: cufftPlan1d, params: [plan, nx, type, batch], effects: [cufft-new-plan, cufft-1d]}
  - {name: cufftPlan2d, params: [plan, nx, ny], effects: [cufft-new-plan, cufft-2d]}
  - {name: cufftPlan3d, params: [plan, nx, ny, nz], effects: [cufft-new-plan, cufft-3d]}
  - name: cufftPlanMany
    params: [plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch]
    effects: [cufft-new-plan, cufft-many]
  - {name: cufftMakePlan1d, params: [plan, nx, type, batch, workSize], effects: [cufft-old-plan, cufft-1d]}
  - {name: cufftMakePlan2d, params: [plan, nx, ny, type, workSize], effects: [cufft-old-plan, cufft-2d]}
  - {name: cufftMakePlan3d, params: [plan, nx, ny, nz, type, workSize], effects: [cufft-old-plan, cufft-3d]}
  - name: cufftMakePlanMany
    params: [plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, workSize]
    effects: [cufft-old-plan, cufft-many]

  - {name: cufftSetStream, params: [plan, stream], effects: [{store: plan, value: stream}]}
  - {name: [cufftSetWorkArea, cufftXtSetWorkArea], params: [plan, workArea], effects: [{escape: workArea}]}
  - name: [cufftSetAutoAllocation, cufftSetPlanProperty*, cufftResetPlanProperty, cufftXtSetGPUs]
  - {name: [cufftGetSize*, cufftXtGetSizeMany, cufftGetPlanProperty*], params: [handle], effects: [{havoc: rest}]}
  - {name: [cufftEstimate*, cufftGetVersion, cufftGetProperty], partial: true}
  # Data on several GPUs is not followed.
  - name: [cufftMakePlanMany64, "cufftXt{MakePlanMany,Malloc,Memcpy,ExecDescriptor*,SetWorkAreaPolicy,QueryPlan}"]
    params: [plan]
    effects: [{wait: all}, {havoc: rest}]
  - {name: cufftXtFree, effects: [{wait: all}]}

  - name: "cufftExec{C2C,Z2Z}"
    params: [plan, idata, odata]
    effects: [cufft-spans, {input: idata, elements: whole}, {output: odata, elements: whole}, cufft-submit]
  - name: "cufftExec{R2C,D2Z}"
    params: [plan, idata, odata]
    effects: [cufft-spans, {input: idata, elements: whole}, {output: odata, elements: half}, cufft-submit]
  - name: "cufftExec{C2R,Z2D}"
    params: [plan, idata, odata]
    effects: [cufft-spans, {input: idata, elements: half}, {output: odata, elements: whole}, cufft-submit]
  - name: cufftXtExec
    params: [plan, input, output]
    effects: [{input: input}, {output: output}, {submit: load(plan)}]
