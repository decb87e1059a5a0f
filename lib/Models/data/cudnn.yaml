# cuDNN. A handle's first word is its stream. The words of a tensor's or a filter's descriptor are the width of an
# element, or 0 if its extent is not known, and the elements that it spans. The factors are always on the host.
version: 1

steps:
  cudnn-width:
    - {settle: dataType, value: 99, as: kind}
    - {let: (kind == 3) + 2 * (kind == 2 or kind == 9) + 4 * (kind == 0 or kind == 4) + 8 * (kind == 1 or kind == 10),
       as: width}
  cudnn-factors: [{input: alpha, on-device: 0}, {input: beta, on-device: 0}]
  cudnn-submit: [{submit: load(handle)}]
  cudnn-workspace: [{output: workSpace, bytes: workSpaceSizeInBytes, if: workSpaceSizeInBytes != 0}]
  cudnn-read-x: [{settle: long(xDesc), value: 0, as: width}, {input: x, bytes: width * long(xDesc + 8)}]
  cudnn-read-w: [{settle: long(wDesc), value: 0, as: width}, {input: w, bytes: width * long(wDesc + 8)}]
  cudnn-read-dy: [{settle: long(dyDesc), value: 0, as: width}, {input: dy, bytes: width * long(dyDesc + 8)}]
  cudnn-read-a: [{settle: long(aDesc), value: 0, as: width}, {input: A, bytes: width * long(aDesc + 8)}]
  cudnn-blend-y:
    - cudnn-factors
    - {settle: long(yDesc), value: 0, as: width}
    - {in-out: y, bytes: width * long(yDesc + 8), times: beta}
    - {output: y, if: width == 0}
  cudnn-blend-dx:
    - cudnn-factors
    - {settle: long(dxDesc), value: 0, as: width}
    - {in-out: dx, bytes: width * long(dxDesc + 8), times: beta}
    - {output: dx, if: width == 0}
  cudnn-blend-c:
    - {input: beta, on-device: 0}
    - {settle: long(cDesc), value: 0, as: width}
    - {in-out: C, bytes: width * long(cDesc + 8), times: beta}
    - {output: C, if: width == 0}
  cudnn-forward: [cudnn-read-x, cudnn-blend-y, cudnn-submit]
  # Which of x and y a gradient reads depends on the mode, so neither is listed.
  cudnn-backward: [cudnn-read-dy, cudnn-blend-dx, cudnn-submit]

models:
  - name: cudnnCreate
    params: [handle]
    effects: [{wait: all}, {create: all, owned: true, as: new}, {store: handle, value: new}]
  - {name: cudnnDestroy, params: [handle], effects: [{wait: all}, {destroy: handle}]}
  - {name: cudnnSetStream, params: [handle, streamId], effects: [{store: handle, value: streamId}]}
  - {name: cudnnGetStream, params: [handle, streamId], effects: [{store: streamId, value: load(handle)}]}
  - name: [cudnnCreateTensorDescriptor, cudnnCreate*]
    arity: 1
    params: [tensorDesc]
    effects: [{create: all, owned: true, as: new}, {store: tensorDesc, value: new}]
  - {name: [cudnnDestroyTensorDescriptor, cudnnDestroy*], params: [tensorDesc], effects: [{destroy: tensorDesc}]}

  - name: cudnnSetTensor4dDescriptor
    params: [tensorDesc, format, dataType, n, c, h, w]
    effects: [cudnn-width, {store: tensorDesc, value: width}, {store: tensorDesc + 8, value: n * c * h * w}]
  - name: cudnnSetTensor4dDescriptorEx
    params: [tensorDesc, dataType, n, c, h, w, nStride, cStride, hStride, wStride]
    effects:
      - cudnn-width
      - {store: tensorDesc, value: width}
      - {store: tensorDesc + 8,
         value: (n > 0) * (1 + (n - 1) * nStride + (c - 1) * cStride + (h - 1) * hStride + (w - 1) * wStride)}
  - name: cudnnSetFilter4dDescriptor
    params: [filterDesc, dataType, format, k, c, h, w]
    effects: [cudnn-width, {store: filterDesc, value: width}, {store: filterDesc + 8, value: k * c * h * w}]
  - name: ["cudnnSetTensorNdDescriptor{,Ex}", cudnnSetFilterNdDescriptor, cudnnDeriveBNTensorDescriptor]
    params: [tensorDesc]
    effects: [{store: tensorDesc, value: 0}]
  - name: ["cudnnSet{Convolution,Pooling,Activation,LRN,OpTensor,ReduceTensor}*", cudnnGetErrorString,
           "cudnnGet{,Cudart,MaxDevice}Version"]
  # Each dropout advances these states.
  - name: "cudnn{Set,Restore}DropoutDescriptor"
    params: [dropoutDesc, handle, dropout, states]
    effects: [{wait: all}, {escape: states}]

  # The queries name the descriptors that they are given, so that those stay as they are. Those that end in
  # `Algorithm` and start with `Get` are of cuDNN 7.
  - name: ["cudnnGetTensor{4dDescriptor,NdDescriptor,SizeInBytes}", cudnnDropoutGetReserveSpaceSize,
           "cudnnGetFilter{4dDescriptor,NdDescriptor,SizeInBytes}"]
    params: [tensorDesc]
    effects: [{havoc: rest}]
  - name: "cudnnGetConvolution{2d,Nd}ForwardOutputDim"
    params: [convDesc, inputTensorDesc, filterDesc]
    effects: [{havoc: rest}]
  - {name: "cudnnGetPooling{2d,Nd}ForwardOutputDim", params: [poolingDesc, inputTensorDesc], effects: [{havoc: rest}]}
  - name: ["cudnnGetConvolutionForward{WorkspaceSize,Algorithm,Algorithm_v7}", cudnnFindConvolutionForwardAlgorithm]
    params: [handle, xDesc, wDesc, convDesc, yDesc]
    effects: [{wait: all}, {havoc: rest}]
  - name: ["cudnnGetConvolutionBackwardData{WorkspaceSize,Algorithm,Algorithm_v7}",
           cudnnFindConvolutionBackwardDataAlgorithm]
    params: [handle, wDesc, dyDesc, convDesc, dxDesc]
    effects: [{wait: all}, {havoc: rest}]
  - name: ["cudnnGetConvolutionBackwardFilter{WorkspaceSize,Algorithm,Algorithm_v7}",
           cudnnFindConvolutionBackwardFilterAlgorithm]
    params: [handle, xDesc, dyDesc, convDesc, gradDesc]
    effects: [{wait: all}, {havoc: rest}]

  - name: cudnnConvolutionForward
    params: [handle, alpha, xDesc, x, wDesc, w, convDesc, algo, workSpace, workSpaceSizeInBytes, beta, yDesc, y]
    effects: [cudnn-read-w, cudnn-workspace, cudnn-forward]
  - name: cudnnConvolutionBiasActivationForward
    params: [handle, alpha1, xDesc, x, wDesc, w, convDesc, algo, workSpace, workSpaceSizeInBytes, alpha2, zDesc, z,
             biasDesc, bias, activationDesc, yDesc, y]
    effects:
      - {input: alpha1, on-device: 0}
      - {input: alpha2, on-device: 0}
      - cudnn-read-x
      - cudnn-read-w
      - {input: z, times: alpha2}
      - {input: bias}
      - cudnn-workspace
      - {output: y}
      - cudnn-submit
  - name: cudnnConvolutionBackwardData
    params: [handle, alpha, wDesc, w, dyDesc, dy, convDesc, algo, workSpace, workSpaceSizeInBytes, beta, dxDesc, dx]
    effects: [cudnn-read-w, cudnn-workspace, cudnn-backward]
  - name: cudnnConvolutionBackwardFilter
    params: [handle, alpha, xDesc, x, dyDesc, dy, convDesc, algo, workSpace, workSpaceSizeInBytes, beta, dwDesc, dw]
    effects:
      - cudnn-factors
      - cudnn-read-x
      - cudnn-read-dy
      - cudnn-workspace
      - {settle: long(dwDesc), value: 0, as: width}
      - {in-out: dw, bytes: width * long(dwDesc + 8), times: beta}
      - {output: dw, if: width == 0}
      - cudnn-submit
  - name: cudnnConvolutionBackwardBias
    params: [handle, alpha, dyDesc, dy, beta, dbDesc, db]
    effects: [cudnn-factors, cudnn-read-dy, {in-out: db, times: beta}, cudnn-submit]

  - {name: cudnnTransformTensor, params: [handle, alpha, xDesc, x, beta, yDesc, y], effects: [cudnn-forward]}
  - name: [cudnnActivationForward, cudnnPoolingForward]
    params: [handle, activationDesc, alpha, xDesc, x, beta, yDesc, y]
    effects: [cudnn-forward]
  - name: [cudnnSoftmaxForward, cudnnLRNCrossChannelForward]
    params: [handle, algo, mode, alpha, xDesc, x, beta, yDesc, y]
    effects: [cudnn-forward]
  - name: [cudnnActivationBackward, cudnnPoolingBackward]
    params: [handle, activationDesc, alpha, yDesc, y, dyDesc, dy, xDesc, x, beta, dxDesc, dx]
    effects: [cudnn-backward]
  - name: cudnnSoftmaxBackward
    params: [handle, algo, mode, alpha, yDesc, y, dyDesc, dy, beta, dxDesc, dx]
    effects: [{input: y}, cudnn-backward]
  - name: cudnnLRNCrossChannelBackward
    params: [handle, normDesc, lrnMode, alpha, yDesc, y, dyDesc, dy, xDesc, x, beta, dxDesc, dx]
    effects: [cudnn-backward]
  - name: cudnnDropoutForward
    params: [handle, dropoutDesc, xdesc, x, ydesc, y, reserveSpace, reserveSpaceSizeInBytes]
    effects: [{input: x}, {output: y}, {output: reserveSpace, bytes: reserveSpaceSizeInBytes}, cudnn-submit]
  - name: cudnnDropoutBackward
    params: [handle, dropoutDesc, dydesc, dy, dxdesc, dx, reserveSpace, reserveSpaceSizeInBytes]
    effects: [{input: dy}, {input: reserveSpace, bytes: reserveSpaceSizeInBytes}, {output: dx}, cudnn-submit]

  - name: cudnnAddTensor
    params: [handle, alpha, aDesc, A, beta, cDesc, C]
    effects: [{input: alpha, on-device: 0}, cudnn-read-a, cudnn-blend-c, cudnn-submit]
  # An operation on one tensor ignores B.
  - name: cudnnOpTensor
    params: [handle, opTensorDesc, alpha1, aDesc, A, alpha2, bDesc, B, beta, cDesc, C]
    effects: [{input: alpha1, on-device: 0}, cudnn-read-a, cudnn-blend-c, cudnn-submit]
  - name: cudnnReduceTensor
    params: [handle, reduceTensorDesc, indices, indicesSizeInBytes, workspace, workspaceSizeInBytes, alpha, aDesc, A,
             beta, cDesc, C]
    effects:
      - {input: alpha, on-device: 0}
      - cudnn-read-a
      - {output: indices, bytes: indicesSizeInBytes, if: indicesSizeInBytes != 0}
      - {output: workspace, bytes: workspaceSizeInBytes, if: workspaceSizeInBytes != 0}
      - cudnn-blend-c
      - cudnn-submit
  - name: cudnnSetTensor
    params: [handle, yDesc, y, valuePtr]
    effects: [{input: valuePtr, on-device: 0}, {output: y}, cudnn-submit]
  - name: cudnnScaleTensor
    params: [handle, yDesc, y, alpha]
    effects: [{input: alpha, on-device: 0}, {in-out: y, times: alpha}, cudnn-submit]

  - name: cudnnBatchNormalizationForwardInference
    params: [handle, mode, alpha, beta, xDesc, x, yDesc, y, bnScaleBiasMeanVarDesc, bnScale, bnBias, estimatedMean,
             estimatedVariance]
    effects: [{input: bnScale}, {input: bnBias}, {input: estimatedMean}, {input: estimatedVariance}, cudnn-forward]
  - name: cudnnBatchNormalizationForwardTraining
    params: [handle, mode, alpha, beta, xDesc, x, yDesc, y, bnScaleBiasMeanVarDesc, bnScale, bnBias,
             exponentialAverageFactor, resultRunningMean, resultRunningVariance, epsilon, resultSaveMean,
             resultSaveInvVariance]
    effects:
      - {input: bnScale}
      - {input: bnBias}
      - {output: resultRunningMean}
      - {output: resultRunningVariance}
      - {output: resultSaveMean}
      - {output: resultSaveInvVariance}
      - cudnn-forward
  - name: cudnnBatchNormalizationBackward
    params: [handle, mode, alphaDataDiff, betaDataDiff, alphaParamDiff, betaParamDiff, xDesc, x, dyDesc, dy, dxDesc, dx,
             dBnScaleBiasDesc, bnScale, dBnScaleResult, dBnBiasResult, epsilon, savedMean, savedInvVariance]
    effects:
      - cudnn-read-x
      - cudnn-read-dy
      - {input: bnScale}
      - {input: savedMean}
      - {input: savedInvVariance}
      - {in-out: dx, times: betaDataDiff}
      - {in-out: dBnScaleResult, times: betaParamDiff}
      - {in-out: dBnBiasResult, times: betaParamDiff}
      - cudnn-submit

  # Of these, only the handle is followed.
  - name: [cudnnBackendExecute, "cudnn{BatchNormalization,Normalization,FindConvolution,MultiHeadAttn,CTCLoss}*",
           "cudnnRNN{Forward,Backward}*", "cudnnGet{BatchNormalization,Normalization,Reduction}*",
           "cudnnGetConvolution{Forward,BackwardData,BackwardFilter}AlgorithmMaxCount", cudnnDropoutGetStatesSize]
    params: [handle]
    effects: [{wait: all}, {havoc: rest}]
