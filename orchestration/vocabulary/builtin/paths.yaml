# Files that raise a task when it writes them. A plain word matches a word in the name of the file or of the two
# folders above it, singular or plural. Anything else is a glob, which matches at any depth unless it starts with "/".
T3:
  paths:
    # Databases
    - (migration|alembic|flyway|liquibase|ddl|backfill)
    - (migrations|migration|migrate|alembic|db/changelog|dbscripts|drizzle)/
    - "*.(sql|ddl|cql|psql|prisma|dbml|dump)"
    - (db|database)/(schema|structure)*
    - (schema.rb|*.xcdatamodeld/|*modelsnapshot.cs)
    # Protocols and public interfaces
    - "*.(proto|thrift|avsc|avdl|fbs|capnp|wsdl|sol)"
    # Authentication, permissions and secrets
    - (auth|authn|authz|authentication|authorization|authorisation|authenticator|oauth|oauth2|oidc|saml|sso|ldap|jwt|mfa|2fa|totp|webauthn|passkey)
    - (permission|rbac|acl|iam|rls|password|credential|secret|crypto|encryption|csrf|sudoers)
    - (security.(py|go|rs|rb|ts|js|java|kt|cs|php|yaml|yml|xml|json)|*securityconfig*|security/*.(py|go|rs|rb|ts|js|java|kt|cs|php))
    - "*.(pem|key|p12|pfx|jks|keystore|crt|rules)"
    - (.env.prod*|.env.live|.htpasswd|authorized_keys|.ssh/|.aws/|.kube/|.sops.yaml|codeowners)
    # Payments
    - (payment|pay|billing|refund|payout|stripe|paypal|alipay|wxpay|settlement)
    # Infrastructure and releases
    - "*.(tf|tfvars|tfstate|hcl|bicep|nomad)"
    - (terraform|pulumi|ansible|cloudformation|kustomize|argocd|playbooks)/
    - (k8s|kubernetes|helm|clusters)/**/*.(yaml|yml|json|toml|conf|sh|tpl|j2|env|jsonnet|cue)
    - (infra/*|infra/(bin|lib|stacks)/|(infra|infrastructure)/**/*.(yaml|yml|json|toml|conf|sh))
    - (chart|charts)/**/(templates/*|values*).(yaml|yml|tpl)
    - (kustomization|helmrelease|helmfile|chart|statefulset|daemonset|ingress|serverless|cloudbuild|appspec|render|pulumi*).(yaml|yml)
    - (*deploy*|*_prod|*-prod).(sh|ps1)
    - (deploy*|prod|production|*-prod|*.prod|*-production|*.production).(yaml|yml|json|toml|conf|env|properties|tfvars)
    - (deploy|deployment|deployments|prod|production)/**/*.(yaml|yml|json|toml|conf|sh|env)
    - (config/deploy*|environments/production.rb|settings/prod*.py|scripts/deploy*)
    - .github/workflows/*(deploy|release|publish|prod)*
    - (.github/workflows/cd.*|procfile|fly.toml|cdk.json|fastfile|nginx*.conf|haproxy.cfg|caddyfile|/etc/|/boot/|/dev/(sd|nvme|disk|vd)*)
    # This policy, and the settings that enforce it
    - (.tiergate/|orchestration/**/*.(yaml|yml)|state/composed.json|state/verify-tiers-report.json)
    - (domains|roles|suites)/*.(yaml|yml)
    - (.claude/settings*.json|.codex/config.toml|.codex/hooks.json|.pi/settings.json|.pi/extensions/|.git/hooks/|.git/config)

T2:
  paths:
    - (infra|k8s|kubernetes|security|login|session|token|role|middleware|schema|entity|database|deploy|deployment|webhook|checkout|subscription|invoice|wallet|protocol|kernel)
    - (openapi|swagger|asyncapi)*.(yaml|yml|json)
    - (*.graphql|*.sqlite|*.sqlite3|*.db|vercel.json|netlify.toml|wrangler.toml|.env)

lightPaths:
  - "*.(md|mdx|markdown|rst|adoc|txt|css|scss|sass|less|styl|po|pot|mo|xlf|resx|strings|arb|snap|lock|log|map|example|sample)"
  - "*.(png|jpg|jpeg|gif|svg|webp|ico|pdf|woff|woff2|ttf|mp4)"
  - (docs|doc|documentation|examples|locales|locale|i18n|lang|translations|.changeset|changelog.d)/
  - (test|tests|__tests__|__mocks__|spec|e2e|cypress|fixtures|testdata|androidtest|*.tests|*.test)/
  - (test_*|conftest.py|*_test.*|*_spec.*|*.test.*|*.spec.*|*.stories.*|*tests.cs|*tests.swift)
  - (package-lock.json|pnpm-lock.yaml|packages.lock.json|go.sum|.gitignore|.editorconfig|.secrets.baseline|.prettierrc*|.eslintrc*|license)
  - (node_modules/|__pycache__/|/dev/null)

surfacePaths:
  - "*.(tsx|jsx|vue|svelte|astro|html|htm|erb|mjml|ftl|hbs|jinja|j2|twig|cshtml|razor|xaml|storyboard|wxml)"
  - (frontend|web/src|ui|*-ui|*-vue|components|static|assets|*-demo)/

routinePaths:
  # One application's entry in a GitOps repository, which mostly changes by an image tag
  - apps/**/(helmrelease|ocirepository|ks).(yaml|yml)
  - .github/workflows/*(docs|pages|preview|demo|drafter|notes|deploy-test)*
  # Code that only names or carries values
  - (dto|dtos|vo|bean|constant|constants|exception|exceptions)/
