description: Finding and closing weaknesses in the team's own systems.
tier: T2
strategy: investigate
roles: [researcher, planner, security-engineer, verifier, security-reviewer]
guidance: Test only what the task names. Report where a secret is, never its value.
reviewPolicy:
  requirementsMinRounds: 2
  requirementsMaxRounds: 4
  codeMaxRounds: 3
  maxRepairAttempts: 2
