import Type, { type Static } from 'typebox';
import { Closed, FormatVersion, Text } from '../policy/fields.js';

const provider = Closed({
  wire: Type.Enum(['openai-chat', 'openai-responses', 'anthropic']),
  baseUrl: Text(),
  apiKeyEnv: Type.Optional(Text('The environment variable that holds the key.')),
});

const gear = Type.Array(Closed({ provider: Text(), model: Text() }), { minItems: 1 });

const hostModels = Type.Optional(Closed({ fast: Text(), slow: Text() }));

export const ModelsFile = Closed({
  version: FormatVersion,
  providers: Type.Record(Type.String(), provider),
  gears: Closed({ fast: gear, slow: gear }),
  hosts: Closed(
    { dsh: hostModels, 'claude-code': hostModels, codex: hostModels, pi: hostModels },
    { default: {}, description: "Each host's own name for the model of each gear, for use with no gateway." },
  ),
});
export type ModelsFile = Static<typeof ModelsFile>;
