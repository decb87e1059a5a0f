# The CUDA runtime. A call that has no model may wait for any work.
version: 1

properties:
  - {member: maxThreadsPerBlock, attribute: 1, is: 1024}
  - {member: maxThreadsDim, element: 0, attribute: 2, is: 1024}
  - {member: maxThreadsDim, element: 1, attribute: 3, is: 1024}
  - {member: maxThreadsDim, element: 2, attribute: 4, is: 64}
  - {member: maxGridSize, element: 0, attribute: 5, is: 2147483647}
  - {member: maxGridSize, element: 1, attribute: 6, is: 65535}
  - {member: maxGridSize, element: 2, attribute: 7, is: 65535}
  - {member: sharedMemPerBlock, attribute: 8, is: 49152}
  - {member: totalConstMem, attribute: 9, is: 65536}
  - {member: warpSize, attribute: 10, is: 32}
  - {member: multiProcessorCount, attribute: 16, min: 1, max: 256, usual: 132}
  - {member: maxThreadsPerMultiProcessor, attribute: 39, min: 1024, max: 2048, usual: 2048}
  - {member: major, attribute: 75, min: 3, max: 12, usual: 9}
  - {member: minor, attribute: 76, min: 0, max: 9, usual: 0}
  - {member: sharedMemPerMultiprocessor, attribute: 81, min: 49152, max: 233472, usual: 233472}
  - {member: pageableMemoryAccess, attribute: 88, min: 0, max: 1, usual: 0}
  - {member: sharedMemPerBlockOptin, attribute: 97, min: 49152, max: 232448, usual: 232448}
  - {member: canMapHostMemory, attribute: 19, is: 1}
  - {member: unifiedAddressing, attribute: 41, is: 1}
  - {member: managedMemory, attribute: 83, is: 1}
  - {member: concurrentManagedAccess, attribute: 89, min: 0, max: 1, usual: 1}
  - {member: cooperativeLaunch, attribute: 95, min: 0, max: 1, usual: 1}

steps:
  new-handle: [{create: all, owned: true, as: new}, {store: handle, value: new}]
  # A cudaMemcpy3DParms. A null pointer stands for an array.
  volume:
    - {let: load(p + 32) + size(p + 8) + size(p + 40) * (size(p + 16) + size(p + 56) * size(p + 24)), as: src}
    - {let: load(p + 96) + size(p + 72) + size(p + 104) * (size(p + 80) + size(p + 120) * size(p + 88)), as: dst}
  # A cudaKernelNodeParams.
  # Attribute 6 lets a kernel start before the one before it has ended. Each attribute has 72 bytes.
  launch-attributes:
    - {let: 0, as: early}
    - {let: load(config + 40), as: attribute}
    - {let: 0 + uint(config + 48), as: attributes}
  next-attribute:
    - {let: "max(early, (int(attribute) == 6) * int(attribute + 8))", as: early, if: attributes > 0}
    - {let: attribute + 72, as: attribute}
    - {let: attributes - 1, as: attributes}
  kernel-node:
    - {wait: all}
    - {launch: load(p), grid: p + 8, block: p + 20, bytes: uint(p + 32), arguments: load(p + 40),
       cooperative: true, in-graph: true}

models:
  # Unlike their frees, these return while the device works.
  - name: [cudaMalloc, cuMemAlloc]
    params: [ptr, size]
    effects: [{allocate: device, bytes: size, owned: true, as: new}, {store: ptr, value: new}]
  - name: [cudaMallocHost, cudaHostAlloc, cuMemAllocHost, cuMemHostAlloc]
    params: [ptr, size]
    effects: [{allocate: pinned, bytes: size, owned: true, as: new}, {store: ptr, value: new}]
  - name: [cudaMallocManaged, cuMemAllocManaged]
    params: [ptr, size]
    effects: [{wait: all}, {allocate: managed, bytes: size, owned: true, as: new}, {store: ptr, value: new}]
  # A pool may be of the host's memory.
  - name: [cudaMallocAsync, cudaMallocFromPoolAsync, cuMemAllocFromPoolAsync]
    arity: 4
    params: [ptr, size, pool, stream]
    effects:
      - {enqueue: stream}
      - {allocate: unknown, bytes: size, owned: true, as: new}
      - {store: ptr, value: new}
  - name: [cudaMallocAsync, cuMemAllocAsync]
    params: [ptr, size, stream]
    effects:
      - {enqueue: stream}
      - {allocate: device, bytes: size, owned: true, as: new}
      - {store: ptr, value: new}
  - name: [cudaMallocPitch, cuMemAllocPitch]
    params: [ptr, pitch, width, height]
    effects:
      - {count: (width + 511) / 512 * 512, pitched: true, as: row}
      - {allocate: device, bytes: width, pitch: row, rows: height, pitched: true, owned: true, as: new}
      - {store: ptr, value: new}
      - {store: pitch, value: row}
  - name: cudaMalloc3D
    params: [ptr, extent]
    effects:
      - {count: (size(extent) + 511) / 512 * 512, pitched: true, as: row}
      - {allocate: device, bytes: size(extent), pitch: row, rows: size(extent + 8) * size(extent + 16),
         pitched: true, as: new}
      - {store: ptr, value: new}
      - {store: ptr + 8, value: row}
      - {store: ptr + 16, value: size(extent)}
      - {store: ptr + 24, value: size(extent + 8)}
  - name: [make_int2, make_uint2]
    params: [x, y]
    effects: [{store: result, value: x, bytes: 4}, {store: result + 4, value: y, bytes: 4}]
  - name: [make_int3, make_uint3]
    params: [x, y, z]
    effects:
      - {store: result, value: x, bytes: 4}
      - {store: result + 4, value: y, bytes: 4}
      - {store: result + 8, value: z, bytes: 4}
  - name: make_cudaPitchedPtr
    params: [ptr, pitch, width, height]
    effects:
      - {store: result + 8, value: pitch}
      - {store: result + 16, value: width}
      - {store: result + 24, value: height}
      - {return: ptr}
  - name: [make_cudaExtent, make_cudaPos]
    params: [x, y, z]
    effects: [{store: result + 8, value: y}, {store: result + 16, value: z}, {return: x}]

  - name: [cudaFree, cuMemFree]
    params: [ptr]
    effects: [{wait: all}, {free: ptr, space: device}]
  - name: [cudaFreeAsync, cuMemFreeAsync]
    params: [ptr, stream]
    effects: [{free: ptr, space: device, stream: stream}]
  - name: [cudaFreeHost, cuMemFreeHost]
    params: [ptr]
    effects: [{wait: all}, {free: ptr, space: pinned}]

  - name: cudaMemcpy
    params: [dst, src, count, kind]
    effects: [{copy: dst, from: src, bytes: count, direction: kind}]
  - name: cudaMemcpyAsync
    params: [dst, src, count, kind, stream]
    effects: [{copy: dst, from: src, bytes: count, direction: kind, stream: stream}]
  - name: cudaMemcpy2D
    params: [dst, dpitch, src, spitch, width, height, kind]
    effects:
      - {copy: dst, from: src, bytes: width, rows: height, pitch: dpitch, from-pitch: spitch,
         direction: kind, pitched: true}
  - name: cudaMemcpy2DAsync
    params: [dst, dpitch, src, spitch, width, height, kind, stream]
    effects:
      - {copy: dst, from: src, bytes: width, rows: height, pitch: dpitch, from-pitch: spitch,
         direction: kind, stream: stream, pitched: true}
  - name: [cudaMemcpyPeer, cuMemcpyPeer]
    params: [dst, dstDevice, src, srcDevice, count]
    effects: [{copy: dst, from: src, bytes: count}, {wait: all}]
  - name: [cudaMemcpyPeerAsync, cuMemcpyPeerAsync]
    params: [dst, dstDevice, src, srcDevice, count, stream]
    effects: [{copy: dst, from: src, bytes: count, stream: stream}]
  - name: cudaMemcpy3D
    params: [p]
    effects: [volume, {copy: dst, from: src, direction: int(p + 152), pitched: true}]
  - name: cudaMemcpy3DAsync
    params: [p, stream]
    effects: [volume, {copy: dst, from: src, direction: int(p + 152), stream: stream, pitched: true}]
  - name: cudaMemcpyToSymbol
    params: [symbol, src, count, offset, kind]
    effects: [{copy: symbol, from: src, bytes: count, offset: offset, direction: kind, symbol: to}]
  - name: cudaMemcpyToSymbolAsync
    params: [symbol, src, count, offset, kind, stream]
    effects:
      - {copy: symbol, from: src, bytes: count, offset: offset, direction: kind, stream: stream, symbol: to}
  - name: cudaMemcpyFromSymbol
    params: [dst, symbol, count, offset, kind]
    effects: [{copy: dst, from: symbol, bytes: count, offset: offset, direction: kind, symbol: from}]
  - name: cudaMemcpyFromSymbolAsync
    params: [dst, symbol, count, offset, kind, stream]
    effects:
      - {copy: dst, from: symbol, bytes: count, offset: offset, direction: kind, stream: stream, symbol: from}
  - name: [cudaMemcpyToArray, cudaMemcpy2DToArray]
    params: [dst, wOffset, hOffset, src]
    effects: [{copy: array, from: src}]
  - name: cudaMemcpyToArrayAsync
    params: [dst, wOffset, hOffset, src, count, kind, stream]
    effects: [{copy: array, from: src, bytes: count, stream: stream}]
  - name: cudaMemcpy2DToArrayAsync
    params: [dst, wOffset, hOffset, src, spitch, width, height, kind, stream]
    effects:
      - {copy: array, from: src, bytes: width, rows: height, from-pitch: spitch, stream: stream, pitched: true}
  - name: cudaMemcpyFromArrayAsync
    params: [dst, src, wOffset, hOffset, count, kind, stream]
    effects: [{copy: dst, from: array, bytes: count, stream: stream}]
  - name: cudaMemcpy2DFromArrayAsync
    params: [dst, dpitch, src, wOffset, hOffset, width, height, kind, stream]
    effects:
      - {copy: dst, from: array, bytes: width, rows: height, pitch: dpitch, stream: stream, pitched: true}

  - name: [cudaMemset, cuMemsetD8]
    params: [ptr, value, count]
    effects: [{fill: ptr, value: value, bytes: count}]
  - name: [cudaMemsetAsync, cuMemsetD8Async]
    params: [ptr, value, count, stream]
    effects: [{fill: ptr, value: value, bytes: count, stream: stream}]
  - name: [cudaMemset2D, cuMemsetD2D8]
    params: [ptr, pitch, value, width, height]
    effects: [{fill: ptr, value: value, bytes: width, rows: height, pitch: pitch, pitched: true}]
  - name: [cudaMemset2DAsync, cuMemsetD2D8Async]
    params: [ptr, pitch, value, width, height, stream]
    effects:
      - {fill: ptr, value: value, bytes: width, rows: height, pitch: pitch, stream: stream, pitched: true}
  - name: cudaMemset3D
    params: [ptr, value]
    effects: [{fill: load(ptr), value: value, pitched: true}]
  - name: cudaMemset3DAsync
    params: [ptr, value, extent, stream]
    effects: [{fill: load(ptr), value: value, stream: stream, pitched: true}]

  - name: cudaGetSymbolAddress
    params: [ptr, symbol]
    effects: [{map: symbol, symbol: to, as: mapped_address}, {store: ptr, value: mapped_address}]
  - name: [cudaHostGetDevicePointer, cuMemHostGetDevicePointer]
    params: [pDevice, pHost]
    effects: [{map: pHost, as: mapped_address}, {store: pDevice, value: mapped_address}]
  - name: [cudaHostRegister, cuMemHostRegister]
    params: [ptr]
    effects: [{wait: all}, {register: ptr}]
  - name: [cudaHostUnregister, cuMemHostUnregister]
    params: [ptr]
    effects: [{wait: all}, {unregister: ptr}]
  - name: cudaPointerGetAttributes
    params: [attributes, ptr]
    effects:
      - {write: attributes, of: ptr}
      - {test-address: ptr, space: pinned, as: pinned}
      - {test-address: ptr, space: device, as: device}
      - {test-address: ptr, space: managed, as: managed}
      - {store: attributes, value: pinned + 2 * device + 3 * managed, bytes: 4}

  - name: cudaLaunchKernel
    params: [func, grid, block, args, sharedMem, stream]
    effects: [{launch: func, grid: grid, block: block, bytes: sharedMem, stream: stream, arguments: args}]
  - name: cudaLaunchCooperativeKernel
    params: [func, grid, block, args, sharedMem, stream]
    effects:
      - {launch: func, grid: grid, block: block, bytes: sharedMem, stream: stream, arguments: args,
         cooperative: true}
  # Their attributes may make them cooperative, and record events.
  - name: cudaLaunchKernelExC
    params: [config, func, args]
    effects:
      - launch-attributes
      - next-attribute
      - next-attribute
      - {launch: func, grid: config, block: config + 12, bytes: size(config + 24), stream: load(config + 32),
         arguments: args, cooperative: true, may-record: true, early: early}
  - name: cudaLaunchKernelEx
    params: [config, kernel]
    effects:
      - launch-attributes
      - next-attribute
      - next-attribute
      - {launch: kernel, grid: config, block: config + 12, bytes: size(config + 24), stream: load(config + 32),
         arguments: rest, cooperative: true, may-record: true, early: early}
  # 8 is cudaFuncAttributeMaxDynamicSharedMemorySize, in the driver's API too.
  - name: [cudaFuncSetAttribute, cuFuncSetAttribute, cudaKernelSetAttributeForDevice]
    params: [func, attr, value]
    effects: [{allow-shared: func, bytes: value, if: attr == 8}]
  - name: cufftXtSetCallback
    params: [plan, callback]
    partial: true
    effects: [{wait: all}, {call-on-device: load(callback)}]

  - name: [cudaGetDeviceProperties]
    params: [prop]
    effects: [{write: prop, holds: properties}]
  - name: [cudaDeviceGetAttribute, cuDeviceGetAttribute]
    params: [value, attr]
    effects: [{attribute: attr, as: answer}, {store: value, value: answer, bytes: 4}]
  - name: [cudaGetDeviceCount, cuDeviceGetCount]
    params: [count]
    effects: [{write: count, holds: input, min: 1, max: 16, usual: 1}]
  - name: cudaOccupancyMaxPotentialBlockSize
    params: [minGridSize, blockSize]
    effects: [{write: minGridSize, min: 1, max: 8192}, {write: blockSize, min: 32, max: 1024}]

  - name: cudaStreamCreate
    params: [pStream]
    effects: [{create-stream: 0, owned: true, as: new}, {store: pStream, value: new}]
  - name: [cudaStreamCreateWithFlags, cudaStreamCreateWithPriority, cuStreamCreate, cuStreamCreateWithPriority]
    params: [pStream, flags]
    effects: [{create-stream: flags % 2, owned: true, as: new}, {store: pStream, value: new}]
  - name: [cudaEventCreate, cudaEventCreateWithFlags, cuEventCreate]
    params: [event]
    effects: [{create-event: new, owned: true, as: new}, {store: event, value: new}]
  - name: [cudaStreamDestroy, cudaEventDestroy, cuStreamDestroy, cuEventDestroy]
    params: [handle]
    effects: [{destroy: handle}]
  - name: [cudaMallocArray, cudaMalloc3DArray, cudaMallocMipmappedArray, cudaCreateTextureObject, cudaCreateSurfaceObject,
           cuArrayCreate, cuArray3DCreate, cuTexObjectCreate, cuSurfObjectCreate]
    params: [handle]
    effects: [{wait: all}, new-handle]
  - name: [cudaFreeArray, cudaFreeMipmappedArray, cudaDestroyTextureObject, cudaDestroySurfaceObject, cuArrayDestroy,
           cuTexObjectDestroy, cuSurfObjectDestroy]
    params: [handle]
    effects: [{wait: all}, {destroy: handle}]
  - {name: [cudaDeviceReset, cudaThreadExit], effects: [{wait: all}, {reset-device: all}]}
  - {name: [cudaThreadExchangeStreamCaptureMode, cuThreadExchangeStreamCaptureMode], effects: [{relax-capture: all}, {havoc: rest}]}
  - name: [cudaEventRecord, cudaEventRecordWithFlags, cuEventRecord, cuEventRecordWithFlags]
    params: [event, stream]
    effects: [{record: event, stream: stream}]
  - name: [cudaStreamWaitEvent, cuStreamWaitEvent]
    params: [stream, event]
    effects: [{follow-event: event, stream: stream}]
  - name: [cudaEventSynchronize, cuEventSynchronize]
    params: [event]
    effects: [{wait-for-event: event}]
  - name: [cudaStreamSynchronize, cuStreamSynchronize]
    params: [stream]
    effects: [{wait-for-stream: stream}]
  # A query counts as a wait, since the program may go by its answer.
  - name: [cudaEventQuery, cuEventQuery]
    params: [event]
    effects: [{wait-for-event: event}, {value: unknown, as: status}, {return: status}]
  - name: [cudaStreamQuery, cuStreamQuery]
    params: [stream]
    effects: [{wait-for-stream: stream}, {value: unknown, as: status}, {return: status}]
  - name: [cudaDeviceSynchronize, cudaThreadSynchronize, cuCtxSynchronize]
    effects: [{wait-for-device: all}]
  - {name: cudaSetDevice, params: [device], effects: [{set-device: device}]}
  - name: [cudaLaunchHostFunc, cudaStreamAddCallback, cuLaunchHostFunc, cuStreamAddCallback]
    params: [stream]
    effects: [{enqueue: stream}, {escape: rest}]
  - name: [cudaStreamAttachMemAsync, cuStreamAttachMemAsync]
    params: [stream]
    effects: [{enqueue: stream}]
  - name: [cudaMemPrefetchAsync, cuMemPrefetchAsync]
    arity: 4
    params: [ptr, count, device, stream]
    effects: [{enqueue: stream}]
  - name: [cudaMemPrefetchAsync, cuMemPrefetchAsync]
    params: [ptr, count, location, flags, stream]
    effects: [{enqueue: stream}]

  # A stream's first word is 1 while it captures, or 2 if that is in the relaxed mode.
  - name: [cudaStreamBeginCaptureToGraph, cuStreamBeginCaptureToGraph]
    params: [stream, graph, dependencies, data, count, mode]
    effects: [{begin-capture: stream}, {store: stream, value: 1 + (mode == 2), if: stream != 0}]
  - name: [cudaStreamBeginCapture, cuStreamBeginCapture]
    params: [stream, mode]
    effects: [{begin-capture: stream}, {store: stream, value: 1 + (mode == 2), if: stream != 0}]
  - name: [cudaStreamEndCapture, cuStreamEndCapture]
    params: [stream, pGraph]
    effects: [{end-capture: stream, as: new}, {store: pGraph, value: new}, {store: stream, value: 0, if: stream != 0}]
  - name: [cudaGraphInstantiate*, cuGraphInstantiate*]
    params: [pGraphExec, graph]
    effects: [{wait: all}, {havoc: rest}, {store: pGraphExec, value: graph}]
  - name: [cudaGraphLaunch, cuGraphLaunch]
    params: [graphExec, stream]
    effects: [{launch-graph: graphExec, stream: stream}]
  - name: cudaGraphAddKernelNode
    params: [pGraphNode, graph, pDependencies, numDependencies, p]
    effects: [kernel-node, {write: pGraphNode}, {havoc: graph}]
  - name: cudaGraphKernelNodeSetParams
    params: [node, p]
    effects: [kernel-node]
  - name: cudaGraphExecKernelNodeSetParams
    params: [graphExec, node, p]
    effects: [kernel-node, {havoc: graphExec}]
  # A node keeps its pointers, and writes through them at each launch of its graph.
  - name: [cudaGraphAddMemcpyNode*, cudaGraphAddMemsetNode, cudaGraphAddHostNode, cudaGraphAddNode,
           cudaGraphMemcpyNodeSetParams*, cudaGraphMemsetNodeSetParams, cudaGraphHostNodeSetParams,
           cudaGraphNodeSetParams, cudaGraphExecMemcpyNodeSetParams*, cudaGraphExecMemsetNodeSetParams,
           cudaGraphExecHostNodeSetParams, cudaGraphExecNodeSetParams]
    params: [handle, other]
    effects: [{wait: all}, {escape: rest}, {escape: other}, {havoc: handle}, {havoc: other}]
  - name: cudaGraphAddMemcpyNodeToSymbol
    params: [pGraphNode, graph, pDependencies, numDependencies, symbol, src, count, offset]
    effects:
      - {wait: all}
      - {copy: symbol, from: src, bytes: count, offset: offset, symbol: to, in-graph: true}
      - {write: pGraphNode}
      - {havoc: graph}
  - name: cudaGraphMemcpyNodeSetParamsToSymbol
    params: [node, symbol, src, count, offset]
    effects: [{wait: all}, {copy: symbol, from: src, bytes: count, offset: offset, symbol: to, in-graph: true}]
  - name: cudaGraphExecMemcpyNodeSetParamsToSymbol
    params: [graphExec, node, symbol, src, count, offset]
    effects:
      - {wait: all}
      - {copy: symbol, from: src, bytes: count, offset: offset, symbol: to, in-graph: true}
      - {havoc: graphExec}

  # These change nothing that is followed.
  - name: [cudaGetLastError, cudaPeekAtLastError, 
           cudaGraphDestroy, cudaMemAdvise, cudaProfiler*, cudaGetError*, cudaFuncSetCacheConfig, nvtx*]
  # These wait for nothing.
  - name: [cudaGetDevice*, cudaDeviceGet*, cudaDeviceCanAccessPeer, cudaOccupancy*, __cudaOccupancy*,
           cudaFuncGet*, cudaStreamGet*, cudaStreamIsCapturing, cudaEventElapsedTime, cudaHostGet*,
           cudaGetSymbol*, cudaMemGetInfo, cudaCreateChannelDesc*, cudaRuntimeGetVersion,
           cudaDriverGetVersion]
    partial: true

  # The stand-ins for the functions that the settings describe. The function
  # itself is called too.
  - {name: culint.returns.device, params: [size], effects: [{allocate: device, bytes: size, as: new}, {return: new}]}
  - {name: culint.returns.managed, params: [size], effects: [{allocate: managed, bytes: size, as: new}, {return: new}]}
  - {name: culint.returns.pinned, params: [size], effects: [{allocate: pinned, bytes: size, as: new}, {return: new}]}
  - {name: culint.returns.host, params: [size], effects: [{allocate: host, bytes: size, as: new}, {return: new}]}
  - name: culint.allocates.device
    params: [ptr, size]
    effects: [{allocate: device, bytes: size, as: new}, {store: ptr, value: new}]
  - name: culint.allocates.managed
    params: [ptr, size]
    effects: [{allocate: managed, bytes: size, as: new}, {store: ptr, value: new}]
  - name: culint.allocates.pinned
    params: [ptr, size]
    effects: [{allocate: pinned, bytes: size, as: new}, {store: ptr, value: new}]
  - name: culint.allocates.host
    params: [ptr, size]
    effects: [{allocate: host, bytes: size, as: new}, {store: ptr, value: new}]
  - {name: [culint.frees.device, culint.frees.managed], params: [ptr], effects: [{free: ptr, space: device}]}
  - {name: culint.frees.pinned, params: [ptr], effects: [{free: ptr, space: pinned}]}
  - {name: culint.frees.host, params: [ptr], effects: [{free: ptr, space: host}]}
  - name: culint.launches
    params: [func, grid, block, args, sharedMem, stream]
    effects:
      - {launch: func, grid: grid, block: block, bytes: sharedMem, stream: stream, arguments: args,
         cooperative: true}
  - name: culint.checks
