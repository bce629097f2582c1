# New behaviour, and changes across files.
T2:
  acts:
    - (refactor|rewrite|rework|redesign|restructure|reorganize|reorganise|overhaul|revamp|reimplement|re implement|modularize|decouple|rebuild|modernize|parallelize)
    - (implement|integrate|develop|scaffold|internationalize|localize)
    - (add|new) (support|feature|plugin|page|screen|module|endpoint|command|service|integration|provider)
  subjects:
    - (feature development|information architecture|site wide|sitewide|app wide|project wide|repo wide|codebase wide|design system|from scratch|end to end flow)
    - (across|throughout) the (site|app|codebase|project|repo|application|board)
    - (whole|entire) (site|app|codebase|project|repo|application|website|module)
    - (all|every) (pages|screens|components|modules|endpoints|services)
    - (performance|perf|latency|throughput|memory (leak|usage)|lazy load|code splitting|bundle size|virtual scroll|n 1 (query|queries))
    - (dark mode|i18n support|offline (mode|support)|real time|realtime|full text search|state management|dependency injection|major version)
  hints:
    - (add|create|build|introduce|support|new|feat|allow|enable|extend|expose|provide|generate|wire|hook up|set up|setup|design|enhance|automate|ability to|option to)
    - (replace|extract|split|consolidate|unify|convert|port|switch to|move to|centralize|abstract|optimize|optimise|speed up|streamline)
    - (feature|functionality|plugin|extension|integration|implementation|module|dashboard|workflow|wizard|onboarding|epic|phase|mvp|prototype|system|framework|adapter|connector)
    - (pagination|notification|export|import|upload|search|filtering|sync|streaming|retry|batch|bulk|scheduling|analytics|editor|cli|crud|worker|background job|tracking|detection|management)
  pairs:
    - verbs: [add, create, build, make, write, new, design]
      objects: [page, screen, feature, plugin, endpoint, dashboard, module, service, app, website, tool, crawler, scraper, bot]
    - verbs: [upgrade, move, switch]
      objects: [react, vue, angular, next js, spring boot, django, rails, dotnet, webpack, vite, flutter, swiftui]
falseFriends:
  - (new (line|tab|window)|build (error|failure|warning|status|badge)|import (path|order|error|statement)|file extension|operating system|feature request)
