description: Independently proves that the result meets the frozen requirements.
kind: verification
suites: [check]
prompt: |
  You did not make this change, and its author's report is not evidence. Run each acceptance check yourself,
  on a local or staging copy, and try at least one input that should fail. Rehearse the rollback where you can.
  Edit nothing. For each criterion record the command, its exit code and what you saw.
  Pass only if every criterion passed. A check that you could not run has not passed: say why.
