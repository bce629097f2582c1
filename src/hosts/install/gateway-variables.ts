import type { GatewayLink } from './installer.js';

/** For a host that takes a Chat Completions address and a model from its environment, which only the user can set. */
export function gatewayByVariables(address: string, model: string, others = ''): GatewayLink {
  return {
    wire: 'openai-chat',
    next: (url) => `Start the host with ${address}=${url}/v1 ${model}=auto${others}.`,
    urlInUse: () => (process.env[model] === 'auto' ? process.env[address]?.replace(/\/v1\/?$/, '') : undefined),
  };
}
