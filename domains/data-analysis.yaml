description: Queries, statistics and reports drawn from data.
tier: T2
strategy: investigate
roles: [researcher, planner, analyst, verifier, reviewer]
guidance: Source data is read-only. Every figure comes with the query or script that gives it.
reviewPolicy:
  requirementsMinRounds: 2
  requirementsMaxRounds: 4
  codeMaxRounds: 3
  maxRepairAttempts: 2
