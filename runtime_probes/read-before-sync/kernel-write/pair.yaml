version: 1
fault: >-
  The host reads mapped memory straight after the launch of the kernel that
  writes it.
fix: >-
  Wait for the device first.
fails-at: run
shows: 'the answer is 0, not 42'
