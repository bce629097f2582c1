description: For work that rests on evidence. From T2 up, the facts are gathered before anyone acts on them.
steps:
  - id: answer
    kind: research
    tiers: [T0]
    subject: Answer the question without changing anything
  - id: requirements
    kind: requirements
    subject: Freeze the question, the scope and what counts as proof
  - id: evidence
    kind: research
    tiers: [T2, T3]
    subject: Gather the facts and their sources
  - id: change
    kind: work
    tiers: [T1, T2, T3]
    subject: Do the work and record how to reproduce it
  - id: verification
    kind: verification
    subject: Reproduce the result from the record alone
  - id: review
    kind: review
    subject: Review the method and the conclusions
