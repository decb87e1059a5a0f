# NCCL. A communicator holds three ints: the number of ranks, its own rank, and 1 if those two are known.
version: 1

steps:
  nccl-new:
    - {wait: all}
    - {create: all, owned: true, as: new}
    - {store: new, value: nranks, bytes: 4}
    - {store: new + 4, value: rank, bytes: 4}
    - {store: new + 8, value: 1, bytes: 4}
    - {store: comm, value: new}
  # The size of an element, and the number of ranks. Each is 1 if it is not known, and so the least that it can be.
  nccl-sizes:
    - {settle: datatype, value: 0, as: kind}
    - {let: "choose(kind == 4 or kind == 5 or kind == 8, 8, choose(kind == 2 or kind == 3 or kind == 7, 4, 1))",
       as: width}
    - {let: "choose(kind == 6 or kind == 9, 2, width)", as: width}
    - {settle: int(comm + 8), value: 0, as: known}
    - {let: "choose(known, int(comm), 1)", as: ranks}
  # On the other ranks, a buffer that only the root uses may be any pointer.
  nccl-root: [nccl-sizes, {settle: known * (int(comm + 4) == root), value: 0, as: is_root}]
  # The work has to follow what came before it. What comes after it may be ordered by another rank, or by the other
  # streams of a group, and neither is followed.
  nccl-submit: [{submit: stream}, {wait: all}]
  nccl-receive: [{output: recvbuff}, nccl-submit]

models:
  - {name: "ncclCommInitRank{,Config}", params: [comm, nranks, commId, rank], effects: [nccl-new]}
  - {name: [ncclCommInitAll, ncclCommInitRankScalable], effects: [{wait: all}, {havoc: rest}]}
  - {name: [ncclCommSplit, ncclCommShrink], params: [comm], effects: [{wait: all}, {havoc: rest}]}
  - {name: [ncclCommDestroy, ncclCommAbort], params: [comm], effects: [{wait: all}, {destroy: comm}]}
  - {name: [ncclCommFinalize, ncclGroupEnd, ncclCommDeregister, ncclCommWindowDeregister], effects: [{wait: all}]}
  - name: [ncclGroupStart, ncclGetErrorString, ncclGetLastError]
  - {name: [ncclGetVersion, ncclGetUniqueId], effects: [{write: rest}]}
  - {name: ncclCommCount, params: [comm, count], effects: [{store: count, value: int(comm), bytes: 4}]}
  - {name: ncclCommUserRank, params: [comm, rank], effects: [{store: rank, value: int(comm + 4), bytes: 4}]}
  - {name: [ncclCommCuDevice, ncclCommGetAsyncError], params: [comm], effects: [{write: rest}]}
  # Other ranks may write to a buffer that is registered.
  - name: [ncclCommRegister, ncclCommWindowRegister]
    params: [comm, buff]
    effects: [{wait: all}, {escape: buff}, {write: rest}]
  - name: ncclMemAlloc
    params: [ptr, size]
    effects: [{wait: all}, {allocate: device, bytes: size, owned: true, as: new}, {store: ptr, value: new}]
  - {name: ncclMemFree, params: [ptr], effects: [{wait: all}, {free: ptr, space: device}]}

  - name: ncclAllReduce
    params: [sendbuff, recvbuff, count, datatype, op, comm, stream]
    effects:
      [nccl-sizes, {input: sendbuff, bytes: count * width}, {output: recvbuff, bytes: count * width}, nccl-receive]
  - name: ncclReduceScatter
    params: [sendbuff, recvbuff, recvcount, datatype, op, comm, stream]
    effects:
      - nccl-sizes
      - {input: sendbuff, bytes: recvcount * ranks * width}
      - {output: recvbuff, bytes: recvcount * width}
      - nccl-receive
  - name: ncclAllGather
    params: [sendbuff, recvbuff, sendcount, datatype, comm, stream]
    effects:
      - nccl-sizes
      - {input: sendbuff, bytes: sendcount * width}
      - {output: recvbuff, bytes: sendcount * ranks * width}
      - nccl-receive
  - name: ncclAlltoAll
    params: [sendbuff, recvbuff, count, datatype, comm, stream]
    effects:
      - nccl-sizes
      - {input: sendbuff, bytes: count * ranks * width}
      - {output: recvbuff, bytes: count * ranks * width}
      - nccl-receive
  - name: ncclSend
    params: [sendbuff, count, datatype, peer, comm, stream]
    effects: [nccl-sizes, {input: sendbuff, bytes: count * width}, nccl-submit]
  - name: ncclRecv
    params: [recvbuff, count, datatype, peer, comm, stream]
    effects: [nccl-sizes, {output: recvbuff, bytes: count * width}, nccl-receive]

  - name: ncclReduce
    params: [sendbuff, recvbuff, count, datatype, op, root, comm, stream]
    effects:
      - nccl-root
      - {input: sendbuff, bytes: count * width}
      - {output: recvbuff, bytes: count * width, if: is_root}
      - {havoc: recvbuff}
      - nccl-submit
  - name: ncclGather
    params: [sendbuff, recvbuff, count, datatype, root, comm, stream]
    effects:
      - nccl-root
      - {input: sendbuff, bytes: count * width}
      - {output: recvbuff, bytes: count * ranks * width, if: is_root}
      - {havoc: recvbuff}
      - nccl-submit
  - name: ncclScatter
    params: [sendbuff, recvbuff, count, datatype, root, comm, stream]
    effects:
      - nccl-root
      - {input: sendbuff, bytes: count * ranks * width, if: is_root}
      - {output: recvbuff, bytes: count * width}
      - nccl-receive
  # In place, the root only reads. So the buffer counts as written, but it races as an input does.
  - name: ncclBroadcast
    params: [sendbuff, recvbuff, count, datatype, root, comm, stream]
    effects:
      - nccl-root
      - {input: sendbuff, bytes: count * width, if: is_root}
      - {output: recvbuff, on-device: 2}
      - {input: recvbuff, bytes: count * width}
      - nccl-submit
  - name: ncclBcast
    params: [buff, count, datatype, root, comm, stream]
    effects:
      - nccl-root
      - {output: buff, on-device: 2, if: is_root == 0}
      - {input: buff, bytes: count * width}
      - nccl-submit
