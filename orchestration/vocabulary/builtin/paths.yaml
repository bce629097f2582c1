# Files that raise a task when it writes them. A plain word matches a word in the name of the file or of the two
# folders above it, singular or plural. Anything else is a glob, which matches at any depth unless it starts with "/".
T3:
  # Files that are heavy by their kind or their place
  paths:
    # Databases
    - (migrations|alembic|db/(migration|migrate|changelog)|dbscripts|drizzle)/
    - "*.(ddl|prisma|dbml|dump)"
    - (db|database)/((schema|structure)*|**/*.sql)
    - (schema.rb|*.xcdatamodeld/|*modelsnapshot.cs)
    # Protocols and public interfaces
    - "*.(proto|thrift|avsc|avdl|fbs|capnp|wsdl|sol)"
    # Permissions and secrets
    - "*.(pem|key|p12|pfx|jks|keystore|crt|rules)"
    - (sudoers|.env.prod*|.env.live|.htpasswd|authorized_keys|.ssh/|.aws/|.kube/|.sops.yaml|codeowners)
    # Infrastructure and releases
    - "*.(tf|tfstate|hcl|bicep|nomad)"
    - (terraform|pulumi|ansible|cloudformation|kustomize|argocd|playbooks)/
    - (k8s|kubernetes|clusters)/**/*.(yaml|yml|json|toml|conf|sh|tpl|j2|env|jsonnet|cue)
    - (infra/(bin|lib|stacks)/|(infra|infrastructure)/**/*.(yaml|yml|json|toml|conf|sh))
    - (chart|charts|helm)/**/templates/*.(yaml|yml|tpl)
    - (kustomization|helmrelease|helmfile|chart|statefulset|daemonset|ingress|serverless|cloudbuild|appspec|render|pulumi*).(yaml|yml)
    - (*deploy*|*_prod|*-prod).(sh|ps1)
    - (deploy*|prod|production).(yaml|yml|json|toml|conf|env|properties|tfvars)
    - (deploy|deployment|deployments|prod|production)/**/*.(yaml|yml|json|toml|conf|sh|env)
    - (config/deploy*|environments/production.rb|settings/prod*.py|scripts/deploy*)
    - .github/workflows/*(deploy|prod)*
    - (.github/workflows/cd.*|procfile|fly.toml|cdk.json|fastfile|nginx*.conf|haproxy.cfg|caddyfile|/etc/|/boot/|/dev/(sd|nvme|disk|vd)*)
  # Files that are heavy by their name, or that hold routine changes as often as heavy ones
  weakPaths:
    - (migration|alembic|flyway|liquibase|ddl|backfill|migration/|migrate/)
    - "*.(sql|cql|psql)"
    - (auth|authn|authz|authentication|authorization|authorisation|authenticator|oauth|oauth2|oidc|saml|sso|ldap|jwt|mfa|2fa|totp|webauthn|passkey)
    - (permission|rbac|acl|iam|rls|password|credential|secret|crypto|encryption|csrf)
    - (security.(py|go|rs|rb|ts|js|java|kt|cs|php|yaml|yml|xml|json)|*securityconfig*|security/*.(py|go|rs|rb|ts|js|java|kt|cs|php))
    - (payment|pay|billing|refund|payout|stripe|paypal|alipay|wxpay|settlement)
    - (helm/**/*.(yaml|yml|json|toml|conf|sh|tpl|j2|env)|(chart|charts)/**/values*.(yaml|yml))
    - (infra/*|*.tfvars|.github/workflows/*(release|publish)*)
    - (*-prod|*.prod|*-production|*.production).(yaml|yml|json|toml|conf|env|properties|tfvars)
  # This policy, and the settings that enforce it
  pinnedPaths:
    - (.tiergate/|orchestration/**/*.(yaml|yml)|state/composed.json|state/verify-tiers-report.json)
    - (domains|roles|suites)/*.(yaml|yml)
    - (.claude/settings*.json|.codex/config.toml|.codex/hooks.json|.pi/settings.json|.pi/extensions/|.git/hooks/|.git/config)

T2:
  paths:
    - (infra|k8s|kubernetes|security|login|session|token|role|middleware|schema|entity|database|deploy|deployment|webhook|checkout|subscription|invoice|wallet|protocol|kernel)
    - (openapi|swagger|asyncapi)*.(yaml|yml|json)
    - (*.graphql|*.sqlite|*.sqlite3|*.db|vercel.json|netlify.toml|wrangler.toml|.env)

inertPaths:
  - "*.(md|mdx|markdown|rst|adoc|css|scss|sass|less|styl|wxss|po|pot|mo|xlf|xliff|resx|strings|arb)"
  - "*.(png|jpg|jpeg|gif|svg|webp|avif|ico|icns|pdf|woff|woff2|ttf|otf|eot|mp4|drawio|excalidraw|xmind|vsdx|psd|sketch)"
  - (docs|doc|documentation)/**/*.(txt|html|tex|puml|mmd)
  - (locales|locale|i18n|lang|langs|translations|_locales)/**/*.(json|yaml|yml|properties|xml|toml|ftl)
  - (locales|locale|i18n|lang|langs)/**/(en|zh|zh-*|zh_*|en-*|en_*).(js|ts)
  - "**/(readme|license|licence|notice|authors|contributors|maintainers|changelog|changes|release_note|release_notes)(|.txt)"
  - (messages_*.properties|values*/strings.xml|changelog.d/)

testPaths:
  - (test|tests|__tests__|__mocks__|e2e|cypress|fixtures|testdata|androidtest|*.tests|*.test)/
  # A name alone marks a test only where the language keeps tests beside the code: ab_test.rb and api.spec.yaml are none.
  - (test_*.(py|c|cc|cpp|js|ts)|*_test.(go|py|c|cc|cpp|rs|js|ts)|spec/**/*_spec.*)
  - "*.(test|spec|stories|cy).(js|jsx|ts|tsx|mjs|mts|cjs|cts)"
  - (conftest.py|tests.py|tests.rs|*tests.cs|*tests.swift|*.snap)

lightPaths:
  - "*.(txt|lock|log|map|example|sample)"
  - (docs|doc|documentation|examples|locales|locale|i18n|lang|translations|.changeset|spec)/
  - (package-lock.json|pnpm-lock.yaml|packages.lock.json|go.sum|.gitignore|.editorconfig|.secrets.baseline|.prettierrc*|.eslintrc*)
  - (node_modules/|__pycache__/|/dev/null)

activePaths:
  # Instructions to agents
  - (agent|agents|agents.*|claude|claude.*|gemini|qwen|warp|crush|iflow|codebuddy|skill|copilot-instructions).(md|mdx)
  - (prompt|*.prompt|*-prompt|*_prompt|*.instructions|*.agent|*.chatmode).(md|mdx|txt)
  - (.claude|.codex|.cursor|.gemini|.qwen|.pi|.dsh|.opencode|.agent|.agents|.windsurf|.clinerules|.junie|.codebuddy|prompts|skills)/
  - .*/(rules|rules-*|steering|instructions|microagents)/
  - (agents|commands)/*.md
  # CI
  - (.github/workflows/|.github/actions/|.circleci/|.buildkite/|.ci/|.husky/|.gitlab-ci.yml|.travis.yml|azure-pipelines*|action.yml)
  # Manifests and lock files
  - (package.json|requirements*.txt|pyproject.toml|setup.py|setup.cfg|go.mod|cargo.toml|pom.xml|*.gradle|*.gradle.kts|gemfile|*.gemspec)
  - (composer.json|*.csproj|pubspec.yaml|cmakelists.txt|dockerfile*|docker-compose*|*.lock|*-lock.json|*-lock.yaml|go.sum)
  # Scripts, and the settings that say which tests run
  - (*.sh|*.bash|*.zsh|*.ps1|*.bat|*.cmd|makefile|justfile)
  - (pytest.ini|tox.ini|jest.config.*|vitest.config.*|playwright.config.*|phpunit.xml*)

generatedPaths:
  - (node_modules|third_party|third-party|bower_components|dist|generated|__generated__|.yarn|site-packages)/
  # Deeper in a project, a folder of this name may as well hold a shop's own code about its vendors.
  - (/vendor/|vendor/(*.com|*.org|*.io|*.in|bundle|composer)/|(static|assets|public|js|lib|libs|deps)/**/vendor/|(apps|packages|services)/*/vendor/)
  - (*.min.js|*.min.css|*.map|*.pb.go|*_pb2.py|*.g.dart|*.generated.*|*_generated.*|*.snap|*.pbxproj|*.xcscheme|*.xcassets/|swagger.json|*_swagger.json|*.geojson|*.csv)
  - (*.lock|*-lock.json|*-lock.yaml|*.lock.json|go.sum)

surfacePaths:
  - "*.(tsx|jsx|vue|svelte|astro|html|htm|erb|mjml|ftl|hbs|jinja|j2|twig|cshtml|razor|xaml|storyboard|wxml)"
  - (frontend|web/src|ui|*-ui|*-vue|components|static|assets|*-demo)/

routinePaths:
  # One application's entry in a GitOps repository, which mostly changes by an image tag
  - apps/**/(helmrelease|ocirepository|ks).(yaml|yml)
  - .github/workflows/*(docs|pages|preview|demo|drafter|notes|deploy-test)*
  # The manifest of a module, which takes a heavy name from its folder
  - (pom.xml|package.json|build.gradle|build.gradle.kts|go.mod|cargo.toml|pyproject.toml|*.csproj)
  # Code that only names or carries values
  - (dto|dtos|vo|bean|constant|constants|exception|exceptions)/
