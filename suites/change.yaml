description: Edit files and run commands.
includes: [check]
capabilities: [write]
