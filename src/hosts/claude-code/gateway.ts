import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { HookSettings } from '../install/hook-settings.js';
import { appendJson } from '../install/json-splice.js';

/** Claude Code ignores this variable. It says that Tiergate added the others. */
export const GATEWAY_MARK = 'TIERGATE_GATEWAY';

function gatewayVariables(url: string): Record<string, string> {
  return {
    [GATEWAY_MARK]: url,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_MODEL: 'auto',
    ANTHROPIC_DEFAULT_SONNET_MODEL: 'auto',
    ANTHROPIC_DEFAULT_HAIKU_MODEL: 'fast',
    ANTHROPIC_DEFAULT_OPUS_MODEL: 'slow',
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
  };
}

/** The variables that Tiergate added, less any that the user has changed since. */
export function ownVariables(settings: Fields): Fields {
  const env = fieldsOf(settings.env);
  const url = textOf(env[GATEWAY_MARK]);
  return Object.fromEntries(
    Object.entries(url ? gatewayVariables(url) : {}).filter(([name, value]) => env[name] === value),
  );
}

export function withGateway(file: string, text: string, url: string): string {
  const { env } = new HookSettings(file).read(text);
  if (env === undefined) return appendJson(text, [], gatewayVariables(url), 'env');
  return Object.entries(gatewayVariables(url)).reduce((edited, [name, value]) => {
    if (!(name in fieldsOf(env))) return appendJson(edited, ['env'], value, name);
    throw new InputError({
      file,
      cause: `sets ${name}, which the gateway needs`,
      remedy: 'Remove it, then install again.',
    });
  }, text);
}
