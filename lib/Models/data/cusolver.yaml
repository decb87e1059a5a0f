# cuSOLVER. A handle's first word is its stream.
version: 1

steps:
  # Many routines wait for their own work, and the documentation does not say which.
  cusolver-submit: [{submit: load(handle)}, {wait: all}]
  cusolver-finish: [{output: work, elements: lwork}, {output: info, elements: 1}, cusolver-submit]
  cusolver-update-square: [{in-out: A, elements: "matrix(n, n, lda)"}]
  cusolver-update-a: [{in-out: A, elements: "matrix(m, n, lda)"}]
  cusolver-solve: [{input: A, elements: "matrix(n, n, lda)"}, {in-out: B, elements: "matrix(n, nrhs, ldb)"}]
  cusolver-eigen: [cusolver-update-square, {output: W, elements: n}, cusolver-finish]
  # The 64-bit API names each operand's type.
  cusolver-width-a: [{settle: dataTypeA, value: 99, as: kind}, cublas-width]
  cusolver-square-x: [cusolver-width-a, {in-out: A, bytes: "matrix(n, n, lda) * width"}, {output: A, if: width == 0}]
  cusolver-a-x: [cusolver-width-a, {in-out: A, bytes: "matrix(m, n, lda) * width"}, {output: A, if: width == 0}]
  cusolver-solve-x:
    - cusolver-width-a
    - {input: A, bytes: "matrix(n, n, lda) * width"}
    - {in-out: B}
    - {output: info, elements: 1}
    - cusolver-submit
  cusolver-finish-x:
    - {output: bufferOnDevice, bytes: workspaceInBytesOnDevice, if: workspaceInBytesOnDevice != 0}
    - {output: bufferOnHost, bytes: workspaceInBytesOnHost, on-device: 0, if: workspaceInBytesOnHost != 0}
    - {output: info, elements: 1}
    - cusolver-submit
  # A sparse matrix of so many `rows`.
  cusolver-pattern: [{input: csrRowPtrA, elements: (rows > 0) * (rows + 1)}, {input: csrColIndA, elements: nnzA}]
  cusolver-sparse: [cusolver-pattern, {input: csrValA, elements: nnzA}]

models:
  - name: "cusolver{Dn,Sp,Rf}Create"
    params: [handle]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: handle, value: new}]
  - {name: "cusolver{Dn,Sp,Rf}Destroy", params: [handle], effects: [{wait: all}, {destroy: handle}]}
  - name: "cusolver{Dn,Sp}Create*"
    arity: 1
    params: [info]
    effects: [{create: all, owned: true, as: new}, {store: info, value: new}]
  - {name: "cusolver{Dn,Sp}Destroy*", params: [info], effects: [{wait: all}, {destroy: info}]}
  - {name: "cusolver{Dn,Sp}SetStream", params: [handle, streamId], effects: [{store: handle, value: streamId}]}
  - {name: "cusolver{Dn,Sp}GetStream", params: [handle, streamId], effects: [{store: streamId, value: load(handle)}]}
  - name: ["cusolverDnSet{DeterministicMode,MathMode,EmulationStrategy,AdvOptions}", "cusolverDnX{syevj,gesvdj}Set*",
           "cusolverRfSet{MatrixFormat,NumericProperties,Algs,ResetValuesFastMode}"]
  - {name: [cusolverDnGet*, cusolverRfGet*], params: [handle], effects: [{write: rest}]}
  - {name: [cusolverGetVersion, cusolverGetProperty], effects: [{write: rest}]}

  # The size of a workspace does not depend on what the matrices hold.
  - name: "cusolverDn{S,D,C,Z}{potrf,potri,lauum}_bufferSize"
    params: [handle, uplo, n, A, lda, Lwork]
    effects: [{write: Lwork}]
  - name: "cusolverDn{S,D,C,Z}{getrf,geqrf}_bufferSize"
    params: [handle, m, n, A, lda, Lwork]
    effects: [{write: Lwork}]
  - name: "cusolverDn{Sor,Dor,Cun,Zun}gqr_bufferSize"
    params: [handle, m, n, k, A, lda, tau, lwork]
    effects: [{write: lwork}]
  - name: "cusolverDn{Sor,Dor,Cun,Zun}mqr_bufferSize"
    params: [handle, side, trans, m, n, k, A, lda, tau, C, ldc, lwork]
    effects: [{write: lwork}]
  - {name: "cusolverDn{S,D,C,Z}gesvd_bufferSize", params: [handle, m, n, lwork], effects: [{write: lwork}]}
  - name: "cusolverDn{Ssy,Dsy,Che,Zhe}{evd,evj,evjBatched}_bufferSize"
    params: [handle, jobz, uplo, n, A, lda, W, lwork]
    effects: [{write: lwork}]

  - name: "cusolverDn{S,D,C,Z}potrf"
    params: [handle, uplo, n, A, lda, Workspace, Lwork, devInfo]
    effects:
      [cusolver-update-square, {output: Workspace, elements: Lwork}, {output: devInfo, elements: 1}, cusolver-submit]
  - name: "cusolverDn{S,D,C,Z}{potri,lauum}"
    params: [handle, uplo, n, A, lda, work, lwork, devInfo]
    effects: [cusolver-update-square, {output: work, elements: lwork}, {output: devInfo, elements: 1}, cusolver-submit]
  - name: "cusolverDn{S,D,C,Z}potrs"
    params: [handle, uplo, n, nrhs, A, lda, B, ldb, devInfo]
    effects: [cusolver-solve, {output: devInfo, elements: 1}, cusolver-submit]
  - name: "cusolverDn{S,D,C,Z}potrfBatched"
    params: [handle, uplo, n, Aarray, lda, infoArray, batchSize]
    effects:
      - {input: Aarray, elements: batchSize}
      - {havoc: Aarray}
      - {output: infoArray, elements: batchSize}
      - cusolver-submit
  - name: "cusolverDn{S,D,C,Z}getrf"
    params: [handle, m, n, A, lda, Workspace, devIpiv, devInfo]
    effects:
      - cusolver-update-a
      - {output: Workspace}
      - {output: devIpiv, elements: "min(m, n)"}
      - {output: devInfo, elements: 1}
      - cusolver-submit
  - name: "cusolverDn{S,D,C,Z}getrs"
    params: [handle, trans, n, nrhs, A, lda, devIpiv, B, ldb, devInfo]
    effects: [cusolver-solve, {input: devIpiv, elements: n}, {output: devInfo, elements: 1}, cusolver-submit]
  - name: "cusolverDn{S,D,C,Z}geqrf"
    params: [handle, m, n, A, lda, TAU, Workspace, Lwork, devInfo]
    effects:
      - cusolver-update-a
      - {output: TAU, elements: "min(m, n)"}
      - {output: Workspace, elements: Lwork}
      - {output: devInfo, elements: 1}
      - cusolver-submit
  - name: "cusolverDn{Sor,Dor,Cun,Zun}gqr"
    params: [handle, m, n, k, A, lda, tau, work, lwork, info]
    effects: [cusolver-update-a, {input: tau, elements: k}, cusolver-finish]
  - name: "cusolverDn{Sor,Dor,Cun,Zun}mqr"
    params: [handle, side, trans, m, n, k, A, lda, tau, C, ldc, work, lwork, devInfo]
    effects:
      - {input: A, elements: "matrix(choose(side, n, m), k, lda)"}
      - {input: tau, elements: k}
      - {in-out: C, elements: "matrix(m, n, ldc)"}
      - {output: work, elements: lwork}
      - {output: devInfo, elements: 1}
      - cusolver-submit
  - name: "cusolverDn{Ssy,Dsy,Che,Zhe}{evd,evj}"
    params: [handle, jobz, uplo, n, A, lda, W, work, lwork, info]
    effects: [cusolver-eigen]
  - name: "cusolverDn{Ssy,Dsy,Che,Zhe}{gvd,gvj}"
    params: [handle, itype, jobz, uplo, n, A, lda, B, ldb, W, work, lwork, info]
    effects: [{in-out: B, elements: "matrix(n, n, ldb)"}, cusolver-eigen]
  - name: "cusolverDn{Ssy,Dsy,Che,Zhe}evjBatched"
    params: [handle, jobz, uplo, n, A, lda, W, work, lwork, info, params, batchSize]
    effects:
      - {in-out: A, elements: "matrix(n, n * batchSize, lda)"}
      - {output: W, elements: "max(n, 0) * batchSize"}
      - {output: work, elements: lwork}
      - {output: info, elements: batchSize}
      - cusolver-submit
  # A job of 'N' or 'O' leaves out that side's vectors.
  - name: "cusolverDn{S,D,C,Z}gesvd"
    params: [handle, jobu, jobvt, m, n, A, lda, S, U, ldu, VT, ldvt, work, lwork, rwork, info]
    effects:
      - cusolver-update-a
      - {output: S, elements: "min(m, n)"}
      - {output: U, if: jobu != 78 and jobu != 79}
      - {output: VT, if: jobvt != 78 and jobvt != 79}
      - {output: rwork, on-device: 2}
      - cusolver-finish
  - name: "cusolverDn{S,D,C,Z}gesvdj"
    params: [handle, jobz, econ, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, info]
    effects:
      - cusolver-update-a
      - {output: S, elements: "min(m, n)"}
      - {output: U, if: jobz}
      - {output: V, if: jobz}
      - cusolver-finish

  - name: cusolverDnXpotrf
    params: [handle, params, uplo, n, dataTypeA, A, lda, computeType, bufferOnDevice, workspaceInBytesOnDevice,
             bufferOnHost, workspaceInBytesOnHost, info]
    effects: [cusolver-square-x, cusolver-finish-x]
  - name: cusolverDnXpotrs
    params: [handle, params, uplo, n, nrhs, dataTypeA, A, lda, dataTypeB, B, ldb, info]
    effects: [cusolver-solve-x]
  - name: cusolverDnXgetrf
    params: [handle, params, m, n, dataTypeA, A, lda, ipiv, computeType, bufferOnDevice, workspaceInBytesOnDevice,
             bufferOnHost, workspaceInBytesOnHost, info]
    effects: [cusolver-a-x, {output: ipiv, elements: "min(m, n)"}, cusolver-finish-x]
  - name: cusolverDnXgetrs
    params: [handle, params, trans, n, nrhs, dataTypeA, A, lda, ipiv, dataTypeB, B, ldb, info]
    effects: [{input: ipiv, elements: n}, cusolver-solve-x]
  - name: cusolverDnXgeqrf
    params: [handle, params, m, n, dataTypeA, A, lda, dataTypeTau, tau, computeType, bufferOnDevice,
             workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info]
    effects: [cusolver-a-x, {output: tau}, cusolver-finish-x]
  - name: cusolverDnXsyevd
    params: [handle, params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W, computeType, bufferOnDevice,
             workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info]
    effects: [cusolver-square-x, {output: W}, cusolver-finish-x]

  - name: "cusolverSp{S,D,C,Z}csrlsv{chol,qr}"
    params: [handle, m, nnz, descrA, csrVal, csrRowPtr, csrColInd, b, tol, reorder, x, singularity]
    effects:
      - {input: csrVal, elements: nnz}
      - {input: csrRowPtr, elements: (m > 0) * (m + 1)}
      - {input: csrColInd, elements: nnz}
      - {input: b, elements: m}
      - {output: x, elements: m}
      - {output: singularity, elements: 1, on-device: 0}
      - cusolver-submit
  - name: "cusolverSp{S,D,C,Z}csrlsv{chol,qr,lu}Host"
    params: [handle, m, nnz, descrA, csrVal, csrRowPtr, csrColInd, b, tol, reorder, x, singularity]
    effects:
      - {input: csrVal, elements: nnz, on-device: 0}
      - {input: csrRowPtr, elements: (m > 0) * (m + 1), on-device: 0}
      - {input: csrColInd, elements: nnz, on-device: 0}
      - {input: b, elements: m, on-device: 0}
      - {output: x, elements: m, on-device: 0}
      - {output: singularity, elements: 1, on-device: 0}
      - cusolver-submit
  - name: cusolverSpXcsrcholAnalysis
    params: [handle, n, nnzA, descrA, csrRowPtrA, csrColIndA]
    effects: [{let: n, as: rows}, cusolver-pattern, cusolver-submit]
  - name: cusolverSpXcsrqrAnalysis
    params: [handle, m, n, nnzA, descrA, csrRowPtrA, csrColIndA]
    effects: [{let: m, as: rows}, cusolver-pattern, cusolver-submit]
  - name: "cusolverSp{S,D,C,Z}csrcholFactor"
    params: [handle, n, nnzA, descrA, csrValA, csrRowPtrA, csrColIndA, info, pBuffer]
    effects: [{let: n, as: rows}, cusolver-sparse, {output: pBuffer}, cusolver-submit]
  - name: "cusolverSp{S,D,C,Z}csrqrSetup"
    params: [handle, m, n, nnzA, descrA, csrValA, csrRowPtrA, csrColIndA]
    effects: [{let: m, as: rows}, cusolver-sparse, cusolver-submit]
  - name: "cusolverSp{S,D,C,Z}csrcholSolve"
    params: [handle, n, b, x, info, pBuffer]
    effects: [{input: b, elements: n}, {output: x, elements: n}, {output: pBuffer}, cusolver-submit]
  - name: "cusolverSp{S,D,C,Z}csrqrSolve"
    params: [handle, m, n, b, x, info, pBuffer]
    effects: [{in-out: b, elements: m}, {output: x, elements: n}, {output: pBuffer}, cusolver-submit]

  # A refactorisation has no stream of its own.
  - name: cusolverRfResetValues
    params: [n, nnzA, csrRowPtrA, csrColIndA, csrValA, P, Q, handle]
    effects:
      - {wait: all}
      - {let: n, as: rows}
      - cusolver-sparse
      - {input: P, elements: n}
      - {input: Q, elements: n}
      - cusolver-submit
  - name: cusolverRfSolve
    params: [handle, P, Q, nrhs, Temp, ldt, XF]
    effects: [{wait: all}, {input: P}, {input: Q}, {output: Temp}, {in-out: XF}, cusolver-submit]
  - {name: [cusolverRfAnalyze, cusolverRfRefactor], effects: [{wait: all}]}
  - {name: [cusolverRfSetupHost, cusolverRfSetupDevice], effects: [{wait: all}, {havoc: rest}]}

  # Of these, only the handle is followed.
  - name: ["cusolverDn{S,D,C,Z,X}{ge,he,la,or,po,sy,tr,un}*", "cusolverSp{S,D,C,Z,X}csr*"]
    params: [handle]
    effects: [{wait: all}, {havoc: rest}]
