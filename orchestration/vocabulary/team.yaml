# Your team's changes to the built-in vocabulary. Everything else comes with the package and improves when you upgrade.
# Try a change with: tiergate grade "some task"
version: 1

# Add a term, or move a built-in one by listing it under another tier.
# T3:
#   acts: [close the books, 封账]          # work that is heavy whatever it is done to
#   subjects: [(pricing|rating) engine]    # things; one tier less when only their docs or tests change
#   pairs:
#     - verbs: [recall, void]
#       objects: [shipment, batch]
#   paths: [src/ledger/, "*.rules.json"]
#   commands: [shipit promote]
# T2:
#   subjects: [kernel]

# Phrases that hold a keyword and mean something else in your work.
# falseFriends: [production schedule, 生产工单]

# Built-in terms, paths and commands to switch off.
# off: [cluster, "*.sql", docker push]
