# Authentication, permissions and secrets.
T3:
  acts:
    - (authenticate|authorize|authorise|encrypt|decrypt|impersonate|reauthenticate|deauthorize)
    - (grant|revoke) (all|select|insert|usage|execute)
    - (stay|keep users|remain) (signed|logged) in
    - (log|sign) in as
    - (without|with no) (a |any |)(login|logging in|signing in)
    - (log|sign|kick) (everyone|all users|users|them all) (out|off)
  subjects:
    - (auth|authn|authz|authentication|authorization|authorisation|unauthenticated|unauthorized|oauth|oauth2|oidc|openid|saml|sso|single sign on|scim|ldap|openldap|kerberos|jwt|jwks|pkce|authority|permitall|preauthorize|client secret|(oauth|api|token) scope|trusted publishing)
    - (mfa|2fa|two factor|multi factor|totp|otp|webauthn|passkey|magic link|password|passphrase|passwordless|bcrypt|argon2|recovery code)
    - (auth0|okta|keycloak|cognito|clerk|nextauth|authelia|authentik|spring security|shiro|casbin|entra|active directory|identity provider)
    - (access|refresh|bearer|session|api|csrf|id|personal access|reset|security) token
    - token (ttl|expiry|expiration|refresh|lifetime|validation|exchange|revocation|storage)
    - session (cookie|fixation|hijacking|management|expiry|timeout|handling|store|invalidation)
    - (login|log in|sign in|signin|logout) (flow|logic|endpoint|system|method|provider|attempts|check|session|with)
    - (permission|privilege|rbac|abac|acl|access control|iam|row level security|rls|service account|service role|sudoers|superuser|role based|tenant isolation)
    - (admin|root|write|user|ssh|public|anonymous|read only) (access|role|rights)
    - (access (policy|check|rule|level|grant)|ownership check|account (lockout|recovery|linking)|email verification|verification code|login (failure|bypass)|sandbox escape|ssm parameter)
    - (secret|credential|vault|kms|kubeconfig|signer|keychain|keystore|sops|encryption|decryption|cryptography|hmac|key rotation|mtls|tls|ssl|cipher|crypto|keypair|key pair|rsa|aes|ed25519|nonce)
    - (api|private|ssh|access|master|gpg|pgp|service) key
    - (tls|ssl|root|client|ca) (certificate|cert|verification)
    - (vulnerability|vulnerable|exploit|xss|csrf|ssrf|rce|idor|(sql|command|code|shell) injection|(path|directory) traversal|open redirect|timing attack|brute force|account takeover)
    - security (risk|fix|hole|issue|flaw|bug|patch|policy|header|hardening|check|rule|config|configuration|setting)
    - (content security policy|csp|hsts|pii|gdpr|hipaa|personal data|account deletion|signature verification)
    - (pass word|privatekey|secretkey|accesskey|trusted publisher|signed (url|cookie)|presigned|admin (endpoint|api|account)|replay attack)
    - (without email confirmation|other (people's|users') (data|orders|invoices|accounts|files|records)|social security number|ssn)
    - (transaction signing|verify access|access verification)
    - (byok|key management|key vault|keyring|pushsecret|externalsecret|clusterissuer|letsencrypt|lets encrypt|certbot|acme challenge|trusted types|samesite|httponly|clickjacking|xxe|deserialization attack|prototype pollution|attack vector|security key|basic auth|siwe)
    - (security (module|filter|configurer|middleware|context|layer|advisory)|read only (user|member|account)|perms|(webhook|hook|deploy|bot|github|auth|signing) token|(login|sign in) (rate limit|throttling|lockout)|sudo mode|cardholder)
    - (session (lifetime|length|duration|ttl|secret|signing)|arbitrary (file|code|command)|(script|html|header|template) injection|remote code execution|cross site|information (leak|disclosure)|data (leak|breach|exposure)|(admin|owner|membership) check|verified email|root login|ssh login|least privilege|ip allowlist|signing secret)
    - (other|another) (team|tenant|customer|org|organization) (project|data|file|document|account|record|order|resource)
    - only (admins|owners|staff|managers|moderators|members|logged in users|the owner) (can|should|may|must|are allowed)
    - non (admins|owners|members) (can|cannot|can't|should|must)
    - (zip slip|zip bomb|symlink attack|key generation|es256|rs256|hs256|ecdsa|pbkdf2|scrypt|user enumeration|mass assignment|dns rebinding|request smuggling|denial of service|ddos)
    - (tenancy isolation|unverified email|login confirmation|fail closed|pundit|cancan|cerbos|opa policy|kanidm|zitadel|outside the (workspace|sandbox|root))
    - one time (code|pin)
  pairs:
    - verbs:
        - (rotate|revoke|invalidate|leak|expose|regenerate|renew|reissue|expire|sign|hash|refresh|hardcode)
      objects: [key, token, session, certificate, cert, cookie]
    - verbs: [replace, swap, update, install]
      objects: [certificate, cert]
    - verbs: [verify, validate, store, generate, persist]
      objects: [token, signature, certificate, session]
    - verbs:
        - (grant|revoke|restrict|deny|give|elevate|assign|limit|block|allow|remove|cut off|take away|tighten)
      objects: [access, role, admin, owner, scopes, rights, root, sudo]
    - verbs: [reset, clear, kill, switch, extend, shorten]
      objects: [session, token]
    - verbs: [disable, turn off, skip, bypass, ignore]
      objects: [certificate, cert, verification, signature, captcha]
    - verbs: [let, allow]
      objects:
        - (anyone|anonymous|guests|other users|non admins)
        - (regular|ordinary|normal|logged out) (users|members)
    - verbs: [make, promote]
      objects: [an admin, an owner, to admin, to owner]
    - verbs:
        - (add|implement|build|change|replace|remove|disable|bypass|skip|require|enforce|rework|rewrite|support)
        - (enable|switch|set up)
      objects: [login, log in, sign in, signin, logout, captcha, cors, role check, roles, allowlist, whitelist]
    - verbs: [share, sell, expose]
      objects: [(customer|user) (emails|data|addresses|phone numbers|details)]
    - verbs: [disable, suspend, deactivate, lock, ban, merge]
      objects: [accounts]
    - verbs: [enable, enforce, force, require, disable]
      objects: [https]
    - verbs: [check, stop checking, stop verifying, accept, trust]
      objects: [signature, unsigned, self signed, any origin, all origins]
    - verbs: [rate limit, throttle, lock, protect, restrict]
      objects: [login, signup, sign in, admin panel, admin area]
    - verbs: [disable, deactivate, suspend, remove, offboard, close]
      objects: [(his|her|their|employee|staff|contractor) (account|access|login)]
    - verbs: [export, send, upload, log, hand over, give]
      objects: [(customer|user) (emails|addresses|phone numbers|details|list)]
    - verbs: [prevent, stop, block, forbid, deny, restrict, keep]
      objects: [(users|members|guests|anyone|people) from (viewing|seeing|accessing|reading|editing|deleting)]
    - verbs: [delete, close, erase, deactivate]
      objects: [(their|own|my) account]
    - verbs: [require, enforce, check]
      objects: [token, a login]
    - verbs: [remove, kick, offboard, add]
      objects: [(from|to) the (org|organization|organisation), (ex|former) employee]
    - verbs: [extend, shorten, lengthen, make, change]
      objects: [cookie (lifetime|expiry|domain)]
    - verbs: [allow, accept, permit]
      objects: [(any|every) (origin|domain)]
    - verbs: [stop, skip]
      objects: [(validating|verifying) (receipt|token|signature|certificate), receipt]
T2:
  subjects:
    - (login|log in|sign in|signin|logout|log out|sign out|sign up|signup|registration|security|secure|captcha|cors|token|session|role|protection|certificate|cookie|sandbox|sanitize|sanitise|cve)
    - (rate limit|rate limiter|throttle|allowlist|whitelist|blocklist|blacklist|audit log|audit trail|tenant|multi tenant|multitenancy|privacy|sensitive|redact)
    - (ownership|issuer|signature|forbidden|spoof|abuse|lock out|lockout|ban|suspend|deactivate|anonymous|consent)
    - (sign ups|anyone can)
    - ((after|when|while|on|before) logging (in|out)|logging (anyone|everyone|users) out)
    - (deletion|trusted|untrusted|unsafe|insecure|malicious|attacker|bypass|leaked|path validation|validate path|guest (user|access)|superadmin|administrator)
  hints:
    - (account|invite|invitation)
falseFriends:
  - (design|color|colour|theme|spacing|input|output|max|prompt|cancellation) token
  - (chat|terminal|coding|agent|study|tmux) session
  - token (count|usage|limit|budget|cost)
  - (aria role|secret (sauce|santa|level)|obsidian vault|file permission|cookie (banner|notice)|cache key|translation key|i18n key|react key|arrow key)
  - (camera|microphone|notification|location|clipboard) permission
  - (secret (menu|ingredient|recipe|door)|unexpected token|last login)
  - (cumulative|context|total|cached|completion|reasoning|llm|css) token
  - token (consumption|counter|estimate|window)
  - role (button|presentation|dialog|alert|attribute)
  - (assistant|system|message) role
