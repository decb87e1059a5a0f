version: 1
fault: >-
  One statement sets the carry and the next takes it. The result of the first is
  unused, so the compiler deletes it.
fix: >-
  Make both statements `volatile`.
fails-at: run
shows: 'wrong value'
