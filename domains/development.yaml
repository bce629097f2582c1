description: Services, libraries and the systems they run on.
tier: T3
strategy: build
roles: [researcher, planner, engineer, verifier, reviewer]
guidance: Nothing is deployed, published or migrated before its gates have passed.
reviewPolicy:
  requirementsMinRounds: 2
  requirementsMaxRounds: 4
  codeMaxRounds: 3
  maxRepairAttempts: 2
