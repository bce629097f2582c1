description: Lessons, exercises and worked examples.
tier: T1
strategy: build
roles: [researcher, planner, teacher, verifier, editor]
guidance: Every example and every answer is run or worked through before a learner sees it.
