// Every function that Helm 3.19 gives a template: Sprig's without `env` and `expandenv`, and its own.
import { flatRate, fn, type Functions } from '../../gotemplate/signature.ts';
import { NO_VALUE } from '../../gotemplate/statements.ts';
import type { TemplateSet } from '../../gotemplate/templates.ts';
import { CASES } from './cases.ts';
import { cryptoFunctions } from './crypto.ts';
import { dateFunctions } from './dates.ts';
import { CHOICES, DICTS } from './dicts.ts';
import { ENCODINGS } from './encodings.ts';
import { FORMATS } from './formats.ts';
import { LISTS } from './lists.ts';
import { NUMBERS } from './numbers.ts';
import { Chance, randomFunctions } from './random.ts';
import { regexFunctions } from './regex.ts';
import { PATHS, STRINGS } from './strings.ts';
import { URLS } from './urls.ts';
import { VERSIONS } from './versions.ts';

/** Their `must` forms differ only in how Go reports the failure, and either way the render ends. */
const WITH_MUST_FORM = `append push prepend first last rest initial reverse uniq compact without has slice chunk merge
  mergeOverwrite deepCopy toRawJson regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral
  regexSplit`.split(/\s+/);

const prefixed = (prefix: string, name: string) => prefix + name[0].toUpperCase() + name.slice(1);

export function helmFunctions(templates: TemplateSet, inputs: { now: number; seed: string }): Functions {
  const chance = new Chance(inputs.seed);
  const spend = (steps: number) => templates.spend(steps);
  const functions: Functions = {
    ...{ ...STRINGS, ...CASES, ...PATHS, ...LISTS, ...DICTS, ...CHOICES, ...NUMBERS },
    ...{ ...FORMATS, ...ENCODINGS, ...URLS, ...VERSIONS },
    ...regexFunctions(spend),
    ...dateFunctions(inputs.now),
    ...randomFunctions(chance),
    ...cryptoFunctions(chance, spend),
    include: flatRate(fn(['string', 'any'], (name, dot) => templates.include(name, dot))),
    tpl: flatRate(fn(['string', 'any'], (text, dot) => templates.evaluate(text, dot).replaceAll(NO_VALUE, ''))),
    // As in `helm template`, there is neither a cluster to ask nor a name server.
    lookup: fn(['string', 'string', 'string', 'string'], () => new Map()),
    getHostByName: fn(['string'], () => ''),
  };
  for (const name of WITH_MUST_FORM) functions[prefixed('must', name)] = functions[name];
  for (const name of Object.keys(PATHS)) functions[prefixed('os', name)] = functions[name];
  return functions;
}
