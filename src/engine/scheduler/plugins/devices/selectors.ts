// Device selectors: CEL expressions over a device's driver, attributes and capacity.
import { memoize } from '../../../../kube/json.ts';
import type { resource } from '../../../../kube/types.ts';
import type { Tools } from '../../../api/api.ts';
import { messageOf } from '../../../api/errors.ts';
import type { Device } from './inventory.ts';

function byDomain<T>(driver: string, entries: Record<string, T> = {}, valueOf: (entry: T) => unknown): object {
  const domains = new Map<string, [string, unknown][]>();
  for (const [name, entry] of Object.entries(entries)) {
    const [domain, id] = name.includes('/') ? name.split('/') : [driver, name];
    domains.set(domain, [...(domains.get(domain) ?? []), [id, valueOf(entry)]]);
  }
  return Object.fromEntries(Array.from(domains, ([domain, values]) => [domain, Object.fromEntries(values)]));
}

const variablesFor = memoize(({ driver, spec }: Device) => ({
  device: {
    driver,
    attributes: byDomain(driver, spec.attributes, ({ bool, int, string, version }) => bool ?? int ?? string ?? version),
    capacity: byDomain(driver, spec.capacity, ({ value }) => value),
  },
}));

/** Whether a device passes all the selectors. `place` names their owner in an error. */
export function deviceTest(
  selectors: resource.IDeviceSelector[] = [],
  place: string,
  tools: Tools,
): (device: Device) => boolean {
  const programs = selectors.flatMap(({ cel }) => (cel ? [tools.cel().compile(cel.expression)] : []));
  return memoize((device: Device) =>
    programs.every((program, i) => {
      try {
        const result = program.evaluate(variablesFor(device));
        if (typeof result === 'boolean') return result;
        throw new Error(`CEL result of type ${typeof result} could not be converted to bool`);
      } catch (error) {
        const cause = `${place}: selector #${i}: CEL runtime error: ${messageOf(error)}`;
        throw new Error(`running "DynamicResources" filter plugin: ${cause}`, { cause: error });
      }
    }),
  );
}
