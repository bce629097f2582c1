# What each tier costs and requires. Every command and every host reads it from here.
#
# A domain's rounds at a tier are min(declared, cap, baseline), field by field. A result below the floor is an error.
# Hosts reject 0 rounds, so a tier with no review has no gates rather than a cap of 0.
#
# A budget is in tokens, usd or both, for a task and all its members. A token read from the cache counts as a tenth.
version: 1
defaultDomain: general

tiers:
  T0:
    work: changes nothing
    gates: []
    cap: { requirementsMinRounds: 1, requirementsMaxRounds: 1, codeMaxRounds: 1, maxRepairAttempts: 1 }
    gear: fast
    confirm: false
    maxTeam: 2
    budget: { tokens: 1500000 }
    deliverables:
      - the answer, with where it came from

  T1:
    work: small and local
    gates: []
    cap: { requirementsMinRounds: 1, requirementsMaxRounds: 1, codeMaxRounds: 1, maxRepairAttempts: 1 }
    gear: fast
    confirm: false
    maxTeam: 2
    budget: { tokens: 1500000 }
    deliverables:
      - the change
      - one line on how it was checked

  T2:
    work: a feature or a refactor
    gates: [review]
    cap: { requirementsMinRounds: 2, requirementsMaxRounds: 2, codeMaxRounds: 2, maxRepairAttempts: 1 }
    floor: { requirementsMinRounds: 1, requirementsMaxRounds: 1, codeMaxRounds: 1, maxRepairAttempts: 1 }
    gear: fast
    gateGear: slow
    confirm: false
    maxTeam: 4
    budget: { tokens: 3000000 }
    deliverables:
      - the change, with its checks
      - the review verdict and any open findings

  T3:
    work: production, data, protocol, core or security
    gates: [requirements, verification, review]
    cap: { requirementsMinRounds: 2, requirementsMaxRounds: 3, codeMaxRounds: 3, maxRepairAttempts: 2 }
    floor: { requirementsMinRounds: 1, requirementsMaxRounds: 2, codeMaxRounds: 2, maxRepairAttempts: 1 }
    gear: slow
    confirm: true
    maxTeam: 6
    budget: { tokens: 5000000 }
    deliverables:
      - the frozen requirements
      - the change, with its checks
      - a way to roll it back
      - the verification evidence
      - the review verdict and any open findings

grading:
  # The packs that come with the package and improve with it. Your own changes go in vocabulary/.
  include: [builtin]
  # A negating phrase reaches a keyword across at most this many characters.
  negationWindow: 6
  # A task that may change anything ends at most this many tiers below its highest hit.
  demotionCap: 1
  # The sizes of a finished change, in lines of code. A small one may settle a tier lower.
  smallLines: 10
  # Up to this size, code with no new function or class is small too. Past it, code with one is at least T2.
  mediumLines: 30
  # Past this size, any code is at least T2.
  largeLines: 100
  # Docs, comments, tests, styles, images and translations alone are T1 up to this many lines.
  inertLines: 500
