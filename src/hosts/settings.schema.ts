import Type from 'typebox';
import { Closed, Ids, Text } from '../input/schema-parts.js';
import { hostIds } from './registry.js';

// The parts of the policy's schemas that name hosts. Only the build loads them.

const toolNames = (...names: string[]): Type.TArray<Type.TString> => Type.Array(Text(), { default: names });

const dshTarget = Closed(
  {
    domains: Type.Optional(Ids('The domains that get team profiles. Default: all.')),
    tools: Closed(
      {
        read: toolNames('read', 'glob', 'grep'),
        write: toolNames('write', 'edit'),
        shell: toolNames('bash'),
        web: toolNames('web_search'),
      },
      { default: {}, description: 'The tools denied to a member that lacks each capability. The host must have them.' },
    ),
  },
  { default: {} },
);

export const hostTargets = Closed({ dsh: dshTarget }, { default: {} });

const gearModels = Type.Optional(Closed({ fast: Text(), slow: Text() }));

export const hostModels = Type.Unsafe<Partial<Record<string, { fast: string; slow: string }>>>(
  Closed(Object.fromEntries(hostIds().map((id) => [id, gearModels])), {
    default: {},
    description: "Each host's own name for the model of each gear, for use with no gateway.",
  }),
);

export const presetName = Type.Unsafe<string>(Type.Enum(hostIds('preset')));
