# Each domain's rounds before tiers applied. No composed value is ever heavier than these.
# Lower a value freely. To add or raise one, use "tiergate baseline adopt" or "raise", which record it in history.
version: 1
domains:
  data-analysis: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  development: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  general: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  security-audit: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  site: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  teaching: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
  writing: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
history:
  - domain: data-analysis
    to: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the rounds that the domain declares.
  - domain: development
    to: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the rounds that the domain declares.
  - domain: general
    to: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the host's defaults.
  - domain: security-audit
    to: { requirementsMinRounds: 2, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the rounds that the domain declares.
  - domain: site
    to: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the host's defaults.
  - domain: teaching
    to: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the host's defaults.
  - domain: writing
    to: { requirementsMinRounds: 1, requirementsMaxRounds: 4, codeMaxRounds: 3, maxRepairAttempts: 2 }
    reason: Starts at the host's defaults.
