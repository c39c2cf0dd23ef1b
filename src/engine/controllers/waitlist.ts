/**
 * Which keys wait for what. A reconcile takes its key off the list and, if still stuck, puts it back, so the list
 * holds only what is stuck now, and fills again by itself after a fork.
 */
export class Waitlist {
  private readonly keysBySubject = new Map<string, Set<string>>();
  private readonly subjectsByKey = new Map<string, readonly string[]>();

  add(key: string, subjects: readonly string[]): void {
    this.remove(key);
    this.subjectsByKey.set(key, subjects);
    for (const subject of subjects)
      this.keysBySubject.set(subject, (this.keysBySubject.get(subject) ?? new Set<string>()).add(key));
  }

  remove(key: string): void {
    const subjects = this.subjectsByKey.get(key);
    if (!subjects) return;
    this.subjectsByKey.delete(key);
    for (const subject of subjects) {
      const keys = this.keysBySubject.get(subject);
      if (keys?.delete(key) && keys.size === 0) this.keysBySubject.delete(subject);
    }
  }

  has(key: string): boolean {
    return this.subjectsByKey.has(key);
  }

  /** The keys that wait for an object. Sorted, so that their order does not depend on history. */
  waitingFor(kind: string, key: string): string[] | undefined {
    const keys = this.keysBySubject.size > 0 ? this.keysBySubject.get(`${kind} ${key}`) : undefined;
    return keys && [...keys].sort();
  }
}
