description: One author makes the change; the gates of the tier stand before and after it.
# A requirements, verification or review step runs only in the tiers that have that gate.
steps:
  - id: answer
    kind: research
    tiers: [T0]
    subject: Answer the question without changing anything
  - id: requirements
    kind: requirements
    subject: Freeze the scope, the acceptance criteria and the way back
  - id: change
    kind: work
    tiers: [T1, T2, T3]
    subject: Make the change and check it
  - id: verification
    kind: verification
    subject: Run each acceptance check against the result
  - id: review
    kind: review
    subject: Review the change
