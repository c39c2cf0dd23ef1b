// TOML as Helm's `toToml` lays it out: plain keys first, then tables, each level indented by two more spaces.
import { show } from '../../gotemplate/format.ts';
import { checkTextLength, Walk } from '../../gotemplate/limits.ts';
import { entriesOf, itemsOf, ownText, sortedKeys, Struct, type Dict, type Value } from '../../gotemplate/value.ts';

const tableOf = (value: Value) => (value instanceof Struct ? value.fields : entriesOf(value));
const writeString = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const writeFloat = (value: number) => (Number.isInteger(value) ? `${BigInt(value)}.0` : String(value));
const writeKey = (key: string) => (/^[\w-]+$/.test(key) ? key : writeString(key));
const presentKeys = (table: Dict) => sortedKeys(table).filter((key) => table.get(key) != null);

/** The tables that a value is written as: itself, or the items of a list that holds nothing else. */
function tablesOf(value: Value): Dict[] {
  const tables = (Array.isArray(value) ? value : [value]).map(tableOf);
  return tables.every((table) => table !== undefined) ? tables : [];
}

function orderedKeys(table: Dict): string[] {
  const isNested = (key: string) => Number(tablesOf(table.get(key)).length > 0);
  return presentKeys(table).sort((a, b) => isNested(a) - isNested(b));
}

export function writeToml(root: Value): string {
  const walk = new Walk();
  let text = '';

  function inline(value: Value, depth: number): string {
    walk.write(depth, value);
    if (value == null) throw new Error('toml: cannot encode array with nil element');
    const items = itemsOf(value);
    if (items) return `[${items.map((item) => inline(item, depth + 1)).join(', ')}]`;
    const own = ownText(value);
    if (own !== undefined) return writeString(own);
    const table = tableOf(value);
    if (!table) return typeof value === 'number' ? writeFloat(value) : show(value);
    const pairs = orderedKeys(table).map((key) => `${writeKey(key)} = ${inline(table.get(key), depth + 1)}`);
    return `{${pairs.join(', ')}}`;
  }

  function writeTable(table: Dict, path: string[]): void {
    const margin = '  '.repeat(path.length);
    for (const key of orderedKeys(table)) {
      walk.visit(path.length);
      const value = table.get(key);
      const name = [...path, writeKey(key)];
      const tables = tablesOf(value);
      if (tables.length === 0) text += `${margin}${writeKey(key)} = ${inline(value, path.length)}\n`;
      for (const nested of tables) {
        const isItem = Array.isArray(value);
        if (text !== '' && (isItem || path.length === 0)) text += '\n';
        text += `${margin}${isItem ? `[[${name.join('.')}]]` : `[${name.join('.')}]`}\n`;
        writeTable(nested, name);
      }
      checkTextLength(text.length);
    }
  }

  const table = tableOf(root);
  if (table) writeTable(table, []);
  return table ? text : inline(root, 0);
}
