description: Run builds, tests and other commands, without the editing tools.
includes: [inspect]
capabilities: [shell]
