# The models behind each gear. `tiergate serve` relays a request to the models that speak its wire, in this order.
# A provider whose key is not set in the environment is left out.
providers:
  anthropic: { wire: anthropic, baseUrl: "https://api.anthropic.com", apiKeyEnv: ANTHROPIC_API_KEY }
  openai: { wire: openai-chat, baseUrl: "https://api.openai.com/v1", apiKeyEnv: OPENAI_API_KEY }
  openai-responses: { wire: openai-responses, baseUrl: "https://api.openai.com/v1", apiKeyEnv: OPENAI_API_KEY }
  deepseek: { wire: openai-chat, baseUrl: "https://api.deepseek.com", apiKeyEnv: DEEPSEEK_API_KEY }

# Windows and prices of well-known models are built in. For others, add `window:` to the model and
#   prices: { my-model: { input: 0.5, output: 2, cacheRead: 0.05 } }   # US dollars for a million tokens
gears:
  fast:
    - { provider: anthropic, model: claude-haiku-5-5 }
    - { provider: anthropic, model: claude-sonnet-5-6 }
    - { provider: openai, model: gpt-6-luna }
    - { provider: openai, model: gpt-6.1-terra }
    - { provider: deepseek, model: deepseek-v4-flash }
    - { provider: openai-responses, model: gpt-6-luna }
    - { provider: openai-responses, model: gpt-6.1-terra }
  slow:
    - { provider: anthropic, model: claude-opus-5-6 }
    - { provider: anthropic, model: claude-opus-5-5 }
    - { provider: openai, model: gpt-6.2-sol }
    - { provider: openai, model: gpt-6.1-sol }
    - { provider: deepseek, model: deepseek-v4-pro }
    - { provider: openai-responses, model: gpt-6.2-sol }
    - { provider: openai-responses, model: gpt-6.1-sol }

# What each host calls the two gears when it talks to its provider with no gateway between.
hosts:
  claude-code: { fast: haiku, slow: opus }
  codex: { fast: gpt-6-luna, slow: gpt-6.2-sol }
  dsh: { fast: deepseek-v4-flash, slow: deepseek-v4-pro }

# The main settings, at their defaults. Your editor lists them all.
routing:
  choice:
    failedFastAttempts: 2
    maxFiles: 3
    maxContextTokens: 8000
    threshold: 0.6
  confidence: { threshold: 0.7, selfReport: 0.4, logprob: 0.4, pastSuccess: 0.2 }
  timeouts: { fastFirstTokenMs: 3000, fastIdleMs: 20000 }
  retries: { fast: 3, slow: 2, escalations: 1, backoffMs: [200, 500, 1000] }
  breaker: { window: 20, failureRate: 0.5, inARow: 5, openMs: 30000 }
  tasks: { failures: 8 }

# Several gateways share breakers, rate limits and tasks through Redis or Valkey (docs/scaling.md):
# redis: { url: "redis://127.0.0.1:6379" }
