description: Any task that no other domain claims.
tier: T1
strategy: build
roles: [researcher, planner, generalist, verifier, reviewer]
