// What OpenAPI leaves out and the Go declarations tell: which fields are pointers, and which are `omitempty`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface GoField {
  /** The declared type, such as `*int32` or `[]Container`. */
  type: string;
  omitEmpty: boolean;
  omitZero: boolean;
}

type Member = { name: string; field: GoField } | { embedded: string };

const STRUCT = /^type (\w+) struct \{\n([\s\S]*?)^\}/gm;
const MEMBER = /^\t(?:\w+\s+)?([\w.*[\]]+)\s+`.*?json:"([^"]*)"/gm;

/** Reads structs from a folder that holds the `k8s.io` modules side by side, each under its own name. */
export class GoTypes {
  private readonly packages = new Map<string, Map<string, Member[]>>();

  constructor(private readonly root: string) {}

  /** The fields of a type, by JSON name. `id` is its OpenAPI name, such as `io.k8s.api.core.v1.Pod`. */
  fieldsOf(id: string): Map<string, GoField> {
    const parts = id.split('.');
    const members = this.structsIn(join(this.root, ...parts.slice(2, -1))).get(parts[parts.length - 1]);
    if (!members) throw new Error(`No Go declaration of ${id} under ${this.root}`);
    return new Map(
      members.flatMap((member) =>
        'name' in member ? [[member.name, member.field]] : [...this.fieldsOf(embeddedId(id, member.embedded))],
      ),
    );
  }

  private structsIn(folder: string): Map<string, Member[]> {
    let structs = this.packages.get(folder);
    if (!structs) {
      const sources = readdirSync(folder).filter((name) => /^types.*\.go$/.test(name));
      const text = sources.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
      structs = new Map([...text.matchAll(STRUCT)].map(([, name, body]) => [name, membersOf(body)]));
      this.packages.set(folder, structs);
    }
    return structs;
  }
}

function membersOf(body: string): Member[] {
  return [...body.matchAll(MEMBER)].map(([, type, tag]) => {
    const [name, ...options] = tag.split(',');
    if (name === '') return { embedded: type };
    return { name, field: { type, omitEmpty: options.includes('omitempty'), omitZero: options.includes('omitzero') } };
  });
}

function embeddedId(outer: string, type: string): string {
  if (type.endsWith('TypeMeta')) return 'io.k8s.apimachinery.pkg.apis.meta.v1.TypeMeta';
  return outer.replace(/\w+$/, type);
}
