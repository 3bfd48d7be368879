import * as z from 'zod/mini';
import { SETTINGS, type SettingDefinition } from './schema';

const EDITOR_SCOPES = { user: 'machine', language: 'language-overridable' };

/** The `contributes.configuration` of package.json. */
export function configurationManifest(): object {
  const definitions = Object.entries<SettingDefinition<unknown>>(SETTINGS);
  const properties = definitions.map(
    ([key, { schema, scope, description, default: value }], order): [string, object] => {
      const shape = z.toJSONSchema(schema);
      delete shape.$schema;
      if (shape.maximum === Number.MAX_SAFE_INTEGER) delete shape.maximum;
      const isProse = key.startsWith('persona.') && shape.type === 'string';
      return [
        `triad.${key}`,
        {
          ...shape,
          default: value,
          markdownDescription: description,
          scope: scope ? EDITOR_SCOPES[scope] : 'window',
          order,
          ...(isProse && { editPresentation: 'multilineText' }),
        },
      ];
    },
  );
  return { title: 'Context Triad', properties: Object.fromEntries(properties) };
}
