// Offsets from UTC under today's rules. Browsers differ in their time zone data, so the table is our own.
import { DAY, HOUR, MINUTE } from './time.ts';

/** When summer time starts and ends: a month, which Sunday of it (-1 is the last), and the hour in standard time. */
type Switch = readonly [month: number, sunday: number, hour: number];

interface Zone {
  hours: number;
  summer?: { from: Switch; until: Switch };
}

const american = (hours: number): Zone => ({ hours, summer: { from: [3, 2, 2], until: [11, 1, 1] } });
const european = (hours: number): Zone => ({ hours, summer: { from: [3, -1, 1 + hours], until: [10, -1, 1 + hours] } });
const australian = (hours: number): Zone => ({ hours, summer: { from: [10, 1, 2], until: [4, 1, 2] } });

/** A rule, then names. A name with no region takes that of the name before it, and `/` starts names with none. */
const TABLE: readonly (readonly [Zone, string])[] = [
  [{ hours: 0 }, '/UTC GMT Zulu Universal Etc/UTC GMT Atlantic/Reykjavik Africa/Abidjan Accra Dakar'],
  [european(0), '/WET GB Europe/London Dublin Lisbon Atlantic/Canary'],
  [
    european(1),
    '/CET Europe/Amsterdam Belgrade Berlin Bratislava Brussels Budapest Copenhagen Ljubljana Luxembourg Madrid Malta ' +
      'Oslo Paris Prague Rome Stockholm Vienna Warsaw Zagreb Zurich',
  ],
  [european(2), '/EET Europe/Athens Bucharest Helsinki Kiev Kyiv Riga Sofia Tallinn Vilnius'],
  [{ hours: 1 }, 'Africa/Algiers Lagos Tunis'],
  [{ hours: 2 }, 'Africa/Harare Johannesburg'],
  [{ hours: 3 }, 'Europe/Istanbul Minsk Moscow Africa/Nairobi Asia/Baghdad Qatar Riyadh'],
  [{ hours: 3.5 }, 'Asia/Tehran'],
  [{ hours: 4 }, 'Asia/Baku Dubai Tbilisi'],
  [{ hours: 5 }, 'Asia/Almaty Karachi Tashkent'],
  [{ hours: 5.5 }, 'Asia/Calcutta Colombo Kolkata'],
  [{ hours: 5.75 }, 'Asia/Kathmandu'],
  [{ hours: 6 }, 'Asia/Dhaka'],
  [{ hours: 7 }, 'Asia/Bangkok Ho_Chi_Minh Jakarta'],
  [{ hours: 8 }, '/PRC Singapore Asia/Hong_Kong Kuala_Lumpur Manila Shanghai Singapore Taipei Australia/Perth'],
  [{ hours: 9 }, '/Japan Asia/Seoul Tokyo'],
  [{ hours: 9.5 }, 'Australia/Darwin'],
  [australian(9.5), 'Australia/Adelaide'],
  [{ hours: 10 }, 'Australia/Brisbane'],
  [australian(10), 'Australia/Canberra Hobart Melbourne Sydney'],
  [{ hours: 12, summer: { from: [9, -1, 2], until: [4, 1, 2] } }, '/NZ Pacific/Auckland'],
  [{ hours: -3 }, 'America/Buenos_Aires Montevideo Sao_Paulo America/Argentina/Buenos_Aires'],
  [{ hours: -4 }, 'America/Caracas La_Paz Puerto_Rico'],
  [american(-4), 'America/Halifax'],
  [{ hours: -5 }, '/EST America/Bogota Lima Panama'],
  [american(-5), '/EST5EDT US/Eastern Canada/Eastern America/Detroit Montreal New_York Toronto'],
  [{ hours: -6 }, 'America/Costa_Rica Mexico_City'],
  [american(-6), '/CST6CDT US/Central America/Chicago Winnipeg'],
  [{ hours: -7 }, '/MST US/Arizona America/Phoenix'],
  [american(-7), '/MST7MDT US/Mountain America/Denver Edmonton'],
  [american(-8), '/PST8PDT US/Pacific America/Los_Angeles Vancouver'],
  [american(-9), 'US/Alaska America/Anchorage'],
  [{ hours: -10 }, '/HST US/Hawaii Pacific/Honolulu'],
];

const ZONES = new Map(
  TABLE.flatMap(([zone, names]) => {
    let region = '';
    return names.split(' ').map((name) => {
      const split = name.lastIndexOf('/') + 1;
      if (split > 0) region = name.slice(0, split).replace(/^\//, '');
      return [region + name.slice(split), zone] as const;
    });
  }),
);

function zoneOf(name: string): Zone | undefined {
  // These names carry the sign the other way round.
  const fixed = /^Etc\/GMT([+-](?:\d|1[0-4]))$/.exec(name);
  return fixed ? { hours: -Number(fixed[1]) } : ZONES.get(name);
}

/** Whether the table has the zone's rules. Any other zone keeps the time of UTC. */
export function hasZoneRules(name: string): boolean {
  return zoneOf(name) !== undefined;
}

/** Whether a name is in the table, or has the form of one in the time zone database. */
export function isZoneName(name: string): boolean {
  const regions = 'Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|Europe|Indian|Pacific|US';
  return hasZoneRules(name) || new RegExp(`^(?:${regions})(?:/[A-Z][A-Za-z_-]+){1,2}$`).test(name);
}

function timeOf([month, sunday, hour]: Switch, year: number): number {
  const earliest = sunday > 0 ? Date.UTC(year, month - 1, 7 * sunday - 6) : Date.UTC(year, month, -6);
  return earliest + ((7 - new Date(earliest).getUTCDay()) % 7) * DAY + hour * HOUR;
}

/** How far the zone's clocks are ahead of UTC at a moment, in milliseconds. */
export function zoneOffset(name: string, atMs: number): number {
  const { hours, summer } = zoneOf(name) ?? { hours: 0 };
  const offset = hours * 60 * MINUTE;
  if (!summer) return offset;
  const standard = atMs + offset;
  const year = new Date(standard).getUTCFullYear();
  const [from, until] = [timeOf(summer.from, year), timeOf(summer.until, year)];
  const isSummer = from < until ? standard >= from && standard < until : standard >= from || standard < until;
  return isSummer ? offset + HOUR : offset;
}
