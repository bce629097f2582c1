description: Read and search the project's files.
capabilities: [read]
