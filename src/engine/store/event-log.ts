import { groupBy } from '../../base/groups.ts';
import { HOUR, MINUTE, toTimestamp } from '../../base/time.ts';
import type { Event } from '../../kube/types.ts';
import { uuidFor } from '../runtime/chance.ts';
import { Ring } from '../runtime/ring.ts';

export const EVENT_LIMIT = 20_000;
const EVENT_TTL_MS = HOUR;
const SIMILAR_LIMIT = 10;
const SIMILAR_WINDOW_MS = 10 * MINUTE;
const COMBINED = '(combined from similar events): ';

export interface Occurrence {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly uid: string | undefined;
  readonly type: string;
  readonly reason: string;
  readonly message: string;
  readonly source: string;
  readonly at: number;
  readonly step: number;
  /** Its time in microseconds, raised where need be so that each is above the one before. */
  readonly serial?: number;
}

type Numbered = Occurrence & { readonly serial: number };

/** Repeats of one occurrence, which a reader sees as one Event. */
interface Series {
  first: Numbered;
  last: Numbered;
  message: string;
  count: number;
}

function toEvent({ first, last, message, count }: Series): Event {
  const { apiVersion, kind, namespace, name, uid, type, reason, source } = first;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name}.${(BigInt(first.serial) * 1000n).toString(16)}`,
      namespace: namespace ?? 'default',
      uid: uuidFor(`${uid} ${first.serial}`),
      resourceVersion: String(last.serial),
      creationTimestamp: toTimestamp(first.at),
    },
    involvedObject: { apiVersion, kind, name, ...(namespace && { namespace }), ...(uid && { uid }) },
    type,
    reason,
    message,
    count,
    firstTimestamp: toTimestamp(first.at),
    lastTimestamp: toTimestamp(last.at),
    source: { component: source },
    reportingComponent: source,
    reportingInstance: '',
  };
}

/**
 * Tells, of occurrences in order, which are folded into one combined event: those from the tenth different message
 * with the same subject and reason. The scheduler reports through a newer API, which does not fold them.
 */
function similarityCheck(): (occurrence: Occurrence) => boolean {
  const groups = new Map<string, { messages: Set<string>; at: number }>();
  return ({ uid, source, reason, message, at }) => {
    if (source.endsWith('scheduler')) return false;
    const key = `${uid} ${source} ${reason}`;
    const group = groups.get(key);
    const messages = group && at - group.at <= SIMILAR_WINDOW_MS ? group.messages : new Set<string>();
    groups.set(key, { messages, at });
    if (messages.size === SIMILAR_LIMIT - 1 && !messages.has(message)) return true;
    messages.add(message);
    return false;
  };
}

/** Folds repeats, and leaves out the series that ended over an hour ago. */
function seriesOf(occurrences: readonly Numbered[], now: number): Series[] {
  const all = new Map<string, Series>();
  const isOneOfMany = similarityCheck();
  for (const last of occurrences) {
    const prefix = isOneOfMany(last) ? COMBINED : '';
    const identity = `${last.uid} ${last.source} ${last.reason} ${prefix || last.message}`;
    const { first = last, count = 0 } = all.get(identity) ?? {};
    all.set(identity, { first, last, message: prefix + last.message, count: count + 1 });
  }
  return [...all.values()].filter(({ last }) => now - last.at < EVENT_TTL_MS);
}

/** Occurrences by the uid of the object that they are about. */
type BySubject = Map<string | undefined, Numbered[]>;

/** A log as it was when it was forked. Its forks share the index. */
interface Inheritance {
  readonly occurrences: Ring<Numbered>;
  bySubject?: BySubject;
}

const bySubject = (occurrences: readonly Numbered[]): BySubject => groupBy(occurrences, ({ uid }) => uid);

/**
 * What controllers report. Most events are never read, so each is kept as a small record, and Event objects are
 * made only for a reader, with repeats folded into a count.
 */
export class EventLog {
  /** What happened after this time or this engine step is not shown. For a copy that shows the past. */
  horizon: { at: number; step: number } | undefined = undefined;
  private occurrences = new Ring<Numbered>(EVENT_LIMIT);
  private inherited: Inheritance | undefined = undefined;
  /** Of those that were not inherited. It is built when first needed after a change. */
  private bySubject: BySubject | undefined = undefined;
  /** The version while there is no occurrence. */
  private firstVersion = 1;

  constructor(saved: readonly Occurrence[] = []) {
    for (const occurrence of saved) this.restore(occurrence);
  }

  /** The resourceVersion of a list of Events. */
  get version(): number {
    return this.occurrences.get(this.occurrences.total)?.serial ?? this.firstVersion;
  }

  /** The serial for an occurrence that is added next. */
  nextSerial(microseconds: number): number {
    return Math.max(Math.trunc(microseconds), this.version + 1);
  }

  add(occurrence: Numbered): void {
    this.occurrences.push(occurrence);
    this.bySubject = undefined;
  }

  /** The events of the last hour, oldest first. */
  list(now: number, wanted: (occurrence: Occurrence) => boolean): Event[] {
    return seriesOf(this.shown().filter(wanted), now).map(toEvent);
  }

  about(uid: string | undefined, now: number): Event[] {
    return seriesOf(this.occurrencesAbout(uid), now).map(toEvent);
  }

  /** The Events that were made or repeated after a version, in the order of their new versions. */
  changesSince(version: number, now: number): { before?: Event; after: Event }[] {
    const subjects = new Set<string | undefined>();
    for (const { serial, uid } of this.occurrences.newestFirst()) {
      if (serial <= version) break;
      subjects.add(uid);
    }
    return seriesOf(subjects.size > 0 ? this.shown().filter(({ uid }) => subjects.has(uid)) : [], now)
      .filter(({ last }) => last.serial > version)
      .sort((a, b) => a.last.serial - b.last.serial)
      .map((series) => ({
        before: series.first.serial > version ? undefined : toEvent(series),
        after: toEvent(series),
      }));
  }

  forget(unwanted: (occurrence: Occurrence) => boolean): void {
    const kept = this.occurrences.after().filter((occurrence) => !unwanted(occurrence));
    this.occurrences = new Ring(EVENT_LIMIT);
    this.inherited = this.bySubject = undefined;
    for (const occurrence of kept) this.occurrences.push(occurrence);
  }

  /** Numbers all occurrences anew, unless the version is that high already. */
  raiseVersionAbove(version: number): void {
    if (this.version >= version) return;
    const all = this.occurrences.after();
    [this.occurrences, this.firstVersion] = [new Ring(EVENT_LIMIT), version];
    for (const occurrence of all) this.restore(occurrence);
  }

  /** A serial is left out where `restore` would choose the same one. */
  save(): Occurrence[] {
    return this.shown().map((occurrence, i, all) => {
      const { serial, ...rest } = occurrence;
      return serial === Math.max(rest.at * 1000, i > 0 ? all[i - 1].serial + 1 : 0) ? rest : occurrence;
    });
  }

  /** The two share their records until either gets another. */
  fork(): EventLog {
    if (this.horizon) return new EventLog(this.save());
    const fork = new EventLog();
    fork.firstVersion = this.firstVersion;
    this.occurrences.forkInto(fork.occurrences);
    if (this.inherited?.occurrences.total !== this.occurrences.total) {
      this.inherited = { occurrences: this.occurrences.forkInto(new Ring<Numbered>(EVENT_LIMIT)) };
      this.bySubject = undefined;
    }
    fork.inherited = this.inherited;
    return fork;
  }

  private restore(occurrence: Occurrence): void {
    this.add({ ...occurrence, serial: this.nextSerial(occurrence.serial ?? occurrence.at * 1000) });
  }

  private occurrencesAbout(uid: string | undefined): Numbered[] {
    const { inherited, occurrences } = this;
    if (inherited) inherited.bySubject ??= bySubject(inherited.occurrences.after());
    this.bySubject ??= bySubject(occurrences.after(inherited?.occurrences.total));
    const oldest = occurrences.get(occurrences.dropped + 1)?.serial ?? 0;
    const earlier = inherited?.bySubject?.get(uid)?.filter(({ serial }) => serial >= oldest) ?? [];
    return this.shown([...earlier, ...(this.bySubject.get(uid) ?? [])]);
  }

  private shown(occurrences = this.occurrences.after()): Numbered[] {
    const { horizon } = this;
    return horizon ? occurrences.filter(({ at, step }) => at <= horizon.at && step <= horizon.step) : occurrences;
  }
}
