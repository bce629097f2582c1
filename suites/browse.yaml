description: Search the web and read pages.
capabilities: [web]
