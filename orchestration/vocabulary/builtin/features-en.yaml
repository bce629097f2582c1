# New behaviour, and changes across files.
T2:
  acts:
    - (refactor|rewrite|rework|redesign|restructure|reorganize|reorganise|overhaul|revamp|reimplement|re implement|modularize|decouple|rebuild|modernize|parallelize)
    - (feat|implement|integrate|develop|scaffold|internationalize|localize)
    - ((users|people|admins|customers) (should|must|need to) be able to|need a way to|let (users|people|customers|admins)|allow users to)
    - (add|new) (support|feature|plugin|page|screen|module|endpoint|command|service|integration|provider)
    - (product|users|customers|readers) (want|also want|keep asking for|are asking for)
    - (users|readers|customers) should also be able to
    - give (me|us|users) (the ability|an option|a way)
    - (speed up|(sales|product|marketing|support|users|customers|the client) (also |)(asked for|requested|would like))
    - whole new
  subjects:
    - (feature development|information architecture|site wide|sitewide|app wide|project wide|repo wide|codebase wide|design system|from scratch|end to end flow)
    - (across|throughout) the (site|app|codebase|project|repo|application|board)
    - (whole|entire) (site|app|codebase|project|repo|application|website|module)
    - (everywhere|too slow|is slow|faster|work offline|break (it |this |this file |)up)
    - (all|every) (class components|pages|screens|components|modules|endpoints|services)
    - (lazy load|code splitting|bundle size|virtual scroll|n 1 (query|queries)|major version)
    - (feature parity|acceptance criteria|user story)
    - (brand new|an entire|a full blown|a fully fledged)
    - (could|can) we (have|get) (a|an)
  hints:
    - (dark mode|i18n support|offline (mode|support)|accessibility|responsive design|mobile support|drag and drop|keyboard shortcuts|undo redo|real time|realtime|full text search|state management|dependency injection)
    - (add|create|build (a|an|the|out|me|new)|introduce|support|perf|allow|enable|extend|expose|provide|generate|wire|hook up|set up|setup|enhance|automate|ability to|option to)
    - (replace|extract|split|consolidate|unify|convert|switch to|move to|centralize|abstract|optimize|optimise|streamline)
    - (feature|functionality|plugin|extension|integration|implementation|module|dashboard|workflow|wizard|onboarding|epic|phase|mvp|prototype|system|framework|adapter|connector)
    - (pagination|notification|export|search|filtering|sync|streaming|retry|batch|bulk|scheduling|analytics|crud|site|picker|capability|modular|navigation|component|view|flow|logic|error handling|state handling|event handling|worker|background job|tracking|detection|management)
    - (a way to|editor|scanner|calendar|tracker|generator|leaderboard|reminder|insights|command palette|assistant|progressive web app|pwa)
    - (dark theme|theme switcher|put together|be able to)
    - (entity|domain model|dto|standardize)
    - (initialize|bootstrap|groundwork|foundation|handler|calculator|conversion|creation|importer|exporter|bridge|automatically|configurable|customizable|sprint|milestone)
    - (performance|latency|throughput|memory (leak|usage))
    - (builder|rss feed|inbox|portal|marketplace|recommendation|favourites|favorites|wishlist|bookmarks)
    - (loader|analyzer|resolver|executor|registry|dispatcher|renderer|aggregator|collector|viewer|explorer|attribution)
  pairs:
    - verbs: [add, create, build, write, new, design, wire]
      objects:
        - (page|screen|feature|plugin|endpoint|dashboard|module|service|app|website|tool|site|component|crawler)
        - (scraper|bot)
    - verbs: [move, break, pull, factor]
      objects: [(own|separate|shared|smaller) (file|module|package|component|class|service)]
    - verbs: [port]
      objects: [to (typescript|rust|go|python|kotlin|swift|react|vue), from]
    - verbs: [upgrade, move, switch]
      objects: [v1, react, vue, angular, next js, spring boot, django, rails, dotnet, webpack, vite, flutter, swiftui]
    - verbs: [build, design, wire]
      objects: [sidebar, form, ui, layout, modal, panel, list, client, layer]
minor: [build (script|config|step)]
falseFriends:
  - (new (line|tab|window)|build (error|failure|warning|status)|file extension|operating system|feature request)
  - (provided that|not be able to|stop implementing|already implemented)
  - (search (box|bar|field|input|icon)|export (file name|filename))
