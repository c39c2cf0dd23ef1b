import { expect, test } from 'vitest';
import { EVENT_LIMIT, EventLog } from './event-log.ts';

const report = (log, uid, message) =>
  log.add({ uid, name: uid, reason: message, message, source: 'test', at: 0, step: 0, serial: log.nextSerial(0) });
const messagesAbout = (log, uid) => log.about(uid, 0).map(({ message }) => message);

test('a fork finds the events that it inherited and its own, until newer ones push them out', () => {
  const original = new EventLog();
  report(original, 'web', 'first');
  const [fork, sibling] = [original.fork(), original.fork()];
  report(fork, 'web', 'in the fork');
  report(original, 'web', 'in the original');

  expect(messagesAbout(fork, 'web')).toEqual(['first', 'in the fork']);
  expect(messagesAbout(sibling, 'web')).toEqual(['first']);
  expect(messagesAbout(original, 'web')).toEqual(['first', 'in the original']);

  for (let i = 1; i < EVENT_LIMIT; i++) report(fork, 'other', 'noise');
  expect(messagesAbout(fork, 'web')).toEqual(['in the fork']);
});
