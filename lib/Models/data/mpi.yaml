# MPI. A buffer may be on either side, since MPI may be built for CUDA. Another rank may have waited for the device, so
# each call that exchanges data counts as a wait.
version: 1

steps:
  # The size of an element, or 0 if it is not known. In MPICH and its descendants, a predefined type is the number
  # 0x4c00SSNN, where SS is its size.
  mpi-width:
    - {wait: all}
    - {settle: datatype, value: 0, as: handle}
    - {let: "choose(handle / 65536 == 19456, handle / 256 % 256, 0)", as: width}
  mpi-finish: [{value: unknown, as: stream}, {submit: stream}, {wait: all}]

models:
  - {name: MPI_Comm_rank, params: [comm, rank], effects: [{write: rank, min: 0, max: 2147483647}]}
  - {name: MPI_Comm_size, params: [comm, size], effects: [{write: size, min: 1, max: 2147483647}]}
  # What arrives may be what this rank has sent, so it is unknown. As data, a witness could take it to be anything.
  - name: MPI_Bcast
    params: [buffer, count, datatype]
    effects:
      - mpi-width
      - {output: buffer, bytes: count * width, on-device: 2, if: width != 0}
      - mpi-finish
      - {write: buffer, bytes: count * width, by: container, if: width != 0}
      - {havoc: buffer, if: width == 0}
  - name: [MPI_Allreduce, MPI_Scan]
    params: [sendbuf, recvbuf, count, datatype]
    effects:
      - mpi-width
      - {output: recvbuf, bytes: count * width, on-device: 2, if: width != 0}
      - mpi-finish
      - {write: recvbuf, bytes: count * width, by: container, if: width != 0}
      - {havoc: recvbuf, if: width == 0}
