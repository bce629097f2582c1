# The core, the architecture, protocols and public interfaces, and this policy itself.
T3:
  acts:
    - (rearchitect|re architect|replatform|self evolve|self modify)
    - break (compatibility|backward compatibility|backwards compatibility|the api)
  subjects:
    # A bare "core" mostly names a folder or a package.
    - (the|our|its) core
    - core (engine|logic|module|library|system|service|runtime|loop|algorithm|architecture|api|sdk|scheduler|layer|code|change|refactor|rewrite)
    - (kernel|protocol|bootloader|firmware|device driver|syscall|memory allocator|consensus|raft|paxos|leader election|storage engine|monolith)
    - (architecture|architectural) (change|overhaul|redesign|rewrite|shift)
    - (system|service|overall|backend|microservice) architecture
    - (wire|message|event|serialization|serialisation|packet|frame|binary|payload) format
    - (protobuf|proto file|thrift|avro|abi|handshake|public (api|interface|endpoint|json|sdk|response)|api (contract|version|versioning))
    - (breaking (change|api)|(backward|backwards) incompatible|incompatible change)
    - (self evolution|self modification|self improvement|own (rules|policy|system prompt|prompt|instructions|guardrails))
    - (tiergate|levels yaml|baseline yaml|demotion cap|negation window|review (policy|gate)|tier (policy|rules|cap|floor)|grading (rules|policy|vocabulary)|branch protection)
    - (orchestrator|orchestration) (rules|policy|config)
    - (skip|bypass) (review|the review|confirmation)
    - (old|older|existing) clients
    - (webhook payload|api (consumers|partners)|third party (clients|integrators)|its own (review|gate|grading|config|code))
    - ((partners|clients|customers|integrators|other teams|third parties) (consume|depend on|rely on|call|parse)|sdk users)
    - ((grpc|proto|rpc|kafka|queue) (message|contract|schema)|human (confirmation|approval)|manual approval|event (schema|contract)|on the wire|(client|sdk) compatibility)
    - (review rounds|(packet|frame|message|byte) (layout|header|framing)|client server (communication|messages)|interrupt handler|no backward compatibility|no backwards compatibility|(sdk|library) (interface|signature))
    - brownout
    - (proto col|ker nel|approve (its|their) own|self approve|signature (scheme|algorithm|format))
    - (merge unreviewed|without review|own gate)
  pairs:
    - verbs:
        - (change|redesign|rework|overhaul|rewrite|replace|switch|move|refactor|restructure|convert|split|new)
      objects: [architecture, microservices, core]
    - verbs: [modify, touch, patch, rebuild, reimplement]
      objects: [core]
    - verbs: [remove, delete, drop, rename, deprecate, retire, sunset, break]
      objects: [endpoint, v1 api, api v1, api field, response field, legacy api, old api]
    - verbs: [change, modify, alter]
      objects: [response (format|shape|structure), request format, file format, api response]
    - verbs: [lower, relax, loosen, weaken, disable, skip, bypass, remove, turn off, reduce]
      objects: [review rounds, required (review|checks), guardrail, quality gate, approval, confirmation gate]
    - verbs: [public, external, partner, customer facing, third party facing]
      objects: [api, endpoint]
    - verbs: [drop, remove, end, stop]
      objects: [support for (old|older|legacy|v1)]
    - verbs: [split, break, carve, extract]
      objects: [(two|three|separate|several|own|independent) services]
    - verbs: [bump]
      objects: [protocol, wire format, schema version, api version]
T2:
  subjects:
    - (core|architecture|grpc|rpc|concurrency|race condition|thread safety|orchestrator|state machine)
    - backward compatibility
    - (packet|heartbeat|driver|binary encoding)
  hints:
    - (websocket|graphql|serialization|scheduler|api|endpoint|webhook|middleware|sdk|engine|runtime|compiler|parser)
    - deprecate
falseFriends:
  - (ef|net|dotnet|asp net|aspnet|angular|babel|actions|cpu|multi|single|dual|quad|per|hard|spring|springframework|jackson|playwright|material ui|mantine|langchain|pydantic|tiptap|androidx) core
  - (the |our |its |)core (js|web vitals|values|team|count|concepts|idea|message|members|ktx)
  - (jupyter|ipython|convolution|gaussian|blur) kernel
  - (kernel (size|density)|model context protocol|non breaking change|protocol relative)
  - (common|vue|react|aspnetcore|rxjs|dnd kit|mybatis|hutool) core
  - (the |our |its |)core (goal|principles|features|competency|skills|audience|takeaway)
  - (log message format|commit message format)
  - (the |our |its |)core (contributors|maintainers|developers)
