description: Articles, documentation and copy.
tier: T1
strategy: build
roles: [researcher, planner, writer, verifier, editor]
guidance: Editing, publishing and checking one article is a single task for one writer.
