import { anyOf } from '../patterns/any-of.js';

/** The fields of heavy work. The packs of the vocabulary have the same names. */
export type Field = 'data' | 'security' | 'payments' | 'infrastructure' | 'release' | 'foundations';

export interface ContentRule {
  /** What a file that matches holds. It names the rule in a hit, and `off` takes it. */
  name: string;
  field: Field;
  /**
   * `strong` makes T3 alone, and `weak` needs a second sign. `use` is strong in a file that is added, and
   * weak in any other. A `trace` counts only as the second sign of what the request says.
   */
  strength: 'strong' | 'use' | 'weak' | 'trace';
  pattern: RegExp;
}

/** Tried on lines of code, never on comments. Each pattern is bounded, so time is linear in the text. */
export const CONTENT_RULES: readonly ContentRule[] = [
  {
    name: 'a schema change',
    field: 'data',
    strength: 'strong',
    pattern: anyOf(
      'm',
      /\b(?:ALTER|DROP|TRUNCATE|RENAME) TABLE\b|\b(?:ADD|DROP) COLUMN\b|\bDROP (?:DATABASE|SCHEMA)\b|\bCREATE (?:TABLE|POLICY)\b/,
      /alter table \S{1,80} (?:add|drop|alter|rename|modify)|drop table \S{1,80};|create table (?:if not exists|\S{1,80} ?\()/,
      /\bmigrations\.(?:Add|Alter|Remove|Rename|Create|Delete|Run)\w+\(|\bop\.(?:add|drop|alter|create)_\w+\(|< ActiveRecord::Migration/,
      /\b(?:create_table|drop_table|(?:add|remove|change|rename)_column) [:"']|\bSchema::(?:create|table|drop)|<changeSet\b/,
      /\.schema\s{0,20}\.(?:create|alter|drop)Table|\b(?:queryInterface|migrationBuilder)\.\w+\(|\bimplements MigrationInterface/,
    ),
  },
  {
    name: 'a statement that rewrites rows',
    field: 'data',
    strength: 'strong',
    pattern: /^(?:update \S{1,80}\s+set|delete from)\b[^;?#$"]{0,500};$/im,
  },
  {
    name: 'a table definition',
    field: 'data',
    strength: 'use',
    pattern: anyOf(
      'm',
      /= models\.(?:\w+Field|ForeignKey)\(|\b(?:db|sa)\.Column\(|\bmapped_column\(|\b(?:pg|mysql|sqlite)Table\(|\bAutoMigrate\(/,
    ),
  },
  {
    name: 'transactions or raw memory',
    field: 'data',
    strength: 'weak',
    pattern: anyOf(
      '',
      /\bunsafe(?:\.\w| \{)|\b(?:m(?:un)?map|[fF](?:data)?sync|flock)\(|\b(?:select_for_update|with_for_update|FOR UPDATE)\b/,
      /\b[iI]solation_?[lL]evel\b|\.[rR]ollback\(\)|\btransaction\.atomic\b/,
    ),
  },
  {
    name: 'a secret',
    field: 'security',
    strength: 'strong',
    pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s[\w+/]{20}|\b(?:AKIA[A-Z\d]{16}|sk_live_\w{16}|ghp_\w{36})/,
  },
  {
    name: 'a security check that is switched off',
    field: 'security',
    strength: 'use',
    pattern: anyOf(
      '',
      /\bverify ?= ?False|InsecureSkipVerify: +true|rejectUnauthorized: false|VERIFY_NONE|NODE_TLS_REJECT_UNAUTHORIZED/,
      /@csrf_exempt|\bcsrf\(\)\s{0,40}\.disable|skip_before_action :(?:verify_authenticity|authenticate)/,
    ),
  },
  {
    name: 'an access rule',
    field: 'security',
    strength: 'weak',
    pattern: anyOf(
      '',
      /@(?:PreAuthorize|Secured|RolesAllowed|Requires(?:Permissions|Roles)|SaCheck\w+|UseGuards)\b|\[(?:Authorize|AllowAnonymous)\b/,
      /\.(?:permitAll|denyAll|hasAuthority|hasAnyRole|hasRole|authorize(?:Http)?Requests)\(/,
      /\b(?:login_required|permission_required|permission_classes|has_(?:object_)?perm(?:ission)?|before_action :authenticate)/,
    ),
  },
  {
    name: 'authentication code',
    field: 'security',
    strength: 'use',
    pattern: anyOf(
      '',
      /\b(?:bcrypt|[aA]rgon2|scrypt|pbkdf2|PBKDF2|BCrypt|passlib|[pP]asswordEncoder|password_(?:hash|verify)|has_secure_password)/,
      /\b(?:(?:check|make|set)_password|(?:generate|check)_password_hash)\(|\b(?:jwt|JWT|Jwts)(?:\.|::)(?:[sS]ign|verify|encode|decode|[pP]arse|builder|create|New)/,
      /["'](?:jsonwebtoken|jose|passport(?:-[\w-]+)?|next-auth|openid-client|express-session|@simplewebauthn\/server)["']/,
      /\b(?:golang-jwt|x\/oauth2|go-oidc|casbin|authlib|oauthlib|pyotp|flask_login|OmniAuth|io\.jsonwebtoken|org\.apache\.shiro)\b/,
      /springframework\.security\.(?:authentication|config|oauth2|web)|AspNetCore\.(?:Authentication|Identity)|\bjsonwebtoken::/,
    ),
  },
  {
    name: 'signing or encryption code',
    field: 'security',
    strength: 'use',
    pattern: anyOf(
      '',
      /\b(?:javax\.crypto|java\.security\.(?:Signature|PrivateKey|KeyFactory|KeyPair|KeyStore)|(?:Cipher|Signature|Mac)\.getInstance)/,
      /\bcreate(?:Sign|Verify|Hmac|(?:Dec|C)ipheriv|PrivateKey)\b|\bsubtle\.(?:sign|verify|encrypt|decrypt|deriveKey)|\btimingSafeEqual/,
      /"crypto\/(?:rsa|ecdsa|ed25519|aes|cipher|hmac|x509|subtle)"|\b(?:rsa|ecdsa|ed25519)\.(?:Sign|Verify|Encrypt|Decrypt)|\baes\.NewCipher/,
      /\bhmac\.(?:[nN]ew|compare_digest|Equal)|\bfrom (?:cryptography|Crypto|Cryptodome|nacl|itsdangerous)\b|\bFernet\(/,
      /\bOpenSSL::(?:PKey|Cipher|HMAC)|\b(?:openssl_(?:sign|verify|encrypt|decrypt)|hash_hmac)\(|Security\.Cryptography/,
      /\b(?:ring::(?:signature|aead|hmac)|aes_gcm|ed25519_dalek|chacha20poly1305|libsodium|tweetnacl)\b/,
    ),
  },
  {
    name: 'a list of allowed hosts',
    field: 'security',
    strength: 'use',
    pattern: anyOf(
      'i',
      /allow(?:ed|list)_?(?:hosts?|origins?|ips)\b|(?:host|origin|\bip)_?(?:allow|white)_?list|is_?(?:host|origin)_?allowed/,
      /\bssrf|is_?private_?(?:ip|address|host)|access-control-allow-origin/,
    ),
  },
  {
    name: 'payment code',
    field: 'payments',
    strength: 'use',
    pattern: anyOf(
      '',
      /\b(?:Stripe|Braintree|Paddle|Adyen|ActiveMerchant)(?:::|\\)[A-Z]|\b(?:stripe|braintree|razorpay)\.\w+\.(?:create|update|cancel|capture|confirm|sale|refund|modify|construct)/,
      /["'](?:stripe|braintree|razorpay|alipay-sdk|@paypal\/[\w-]*sdk|@adyen\/api-library|@paddle\/paddle-node-sdk)["'](?:\)|;|\n|$)/,
      /\bimport (?:stripe|braintree)\b|\busing Stripe\b|\b(?:stripe-go|com\.stripe|com\.paypal|com\.alipay\.api\.\w+\.AlipayTrade|wechatpay|WxPayService)/,
    ),
  },
  {
    name: 'an infrastructure definition',
    field: 'infrastructure',
    strength: 'use',
    pattern: anyOf(
      'm',
      /^kind: (?:Deployment|StatefulSet|DaemonSet|Ingress|CronJob|Secret|NetworkPolicy|(?:Cluster)?Role(?:Binding)?|PersistentVolume\w*|HelmRelease)$/,
      /\bAWSTemplateFormatVersion\b|Type"?: ["']?AWS::\w+::|^resource "\w+" "|["']Effect["']: ["'](?:Allow|Deny)/,
      /["'](?:aws-cdk-lib|@pulumi\/\w+|cdktf)\b|\b(?:from|import) (?:aws_cdk|pulumi)/,
    ),
  },
  {
    name: 'words of access control',
    field: 'security',
    strength: 'trace',
    pattern:
      /passw(?:or)?d|permission|auth(?!or\b|ors|or_)|credential|secret|(?:en|de)crypt|signature|csrf|xss|sanitiz|jwt|role|login|forbidden|\b40[13]\b/i,
  },
  {
    name: 'words of payment',
    field: 'payments',
    strength: 'trace',
    pattern: /refund|payment|charge|payout|invoice|amount|billing|balance|price|cost|merchant|trade/i,
  },
  {
    name: 'a write to stored data',
    field: 'data',
    strength: 'trace',
    pattern: /\b(?:delete from|update \S{1,80} set)\b|\b(?:delete_?(?:all|many)|update_?(?:all|many))\b/i,
  },
  {
    name: 'a new version number',
    field: 'release',
    strength: 'trace',
    pattern: /^(?:<version>|"?_{0,2}version_{0,2}"? ?[:=] ?["']?)v?\d+\.\d+/im,
  },
];
