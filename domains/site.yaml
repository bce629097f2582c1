description: Pages, styles and navigation of a website.
tier: T1
strategy: build
roles: [researcher, planner, web-developer, verifier, reviewer]
guidance: Judge a page by how it renders, at phone and desktop widths.
