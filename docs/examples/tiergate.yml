# Copy to .github/workflows/tiergate.yml, and make both jobs required checks.
name: Tiergate

on:
  pull_request:
    types: [opened, edited, reopened, synchronize]

permissions:
  contents: read

jobs:
  policy:
    runs-on: ubuntu-latest
    outputs:
      needs-confirmation: ${{ steps.tiergate.outputs.needs-confirmation }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Name the repository that holds your copy of Tiergate. The action builds itself, outside your project.
      - id: tiergate
        uses: your-org/tiergate@main

  # Give the environment required reviewers first: GitHub creates a missing one with no protection.
  confirm:
    needs: policy
    if: needs.policy.outputs.needs-confirmation != 'false'
    runs-on: ubuntu-latest
    environment: tiergate-t3
    steps:
      - run: echo "A reviewer of the tiergate-t3 environment confirmed this T3 change."
